/* A whole program: the portable code that the plan uses, then its kernel. */
#include "config.h"

#include "codegen/arguments.h"
#include "codegen/emit.h"

#include <string.h>

void gpi_line(gpi_emitter *e, const char *format, ...)
{
    va_list arguments;

    e->depth -= format[0] == '}';
    gpi_text_printf(&e->text, "%*s", 4 * e->depth, "");
    va_start(arguments, format);
    gpi_text_vprintf(&e->text, format, arguments);
    va_end(arguments);
    gpi_text_puts(&e->text, "\n");
    e->depth += format[strlen(format) - 1] == '{';
}

void gpi_unroll(gpi_emitter *e, const char *variable, int count)
{
    gpi_line(e, "UNROLL for (int %s = 0; %s < %d; %s++) {", variable, variable, count, variable);
}

void gpi_close(gpi_emitter *e)
{
    gpi_line(e, "}");
}

static void find_needs(const gpi_plan *plan, gpi_needs *n)
{
    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        gpa_dtype input = (gpa_dtype)instruction->input;

        n->value[instruction->dtype] = true;
        if (instruction->kind == GPI_APPLY)
            gpi_need_function(n, (gpi_opcode)instruction->code, input);
        if (instruction->kind != GPI_REDUCE)
            continue;
        const gpi_reducer_info *reducer = &gpi_reducers[instruction->code];
        n->reduction[input] = n->reduction[gpi_dtypes[input].part] = true;
        gpi_need_function(n, reducer->combine, input);
        if (gpi_gives_position((gpi_reducer)instruction->code)) {
            gpi_need_function(n, reducer->beats, input);
            gpi_need_function(n, GPI_OP_isnan, input);
        }
    }
}

gpi_text gpi_generate(const gpi_plan *plan, const gpi_schedule *schedule, gpi_dialect dialect)
{
    gpi_emitter e = {.plan = plan, .schedule = schedule, .form = &schedule->form};
    gpi_needs needs = {.wide = e.form->wide,
                       .width = e.form->width * e.form->nested_width, /* One of the two is 1. */
                       .exchanges_indices = plan->reduces,
                       .bundles = e.form->serial};

    find_needs(plan, &needs);
    gpi_write_preamble(&e.text, dialect, &needs);
    gpi_declare_arguments(&e.text, plan, schedule);
    gpi_line(&e, "{");
    gpi_line(&e, "const idx group = (idx)GROUP_ID, item = (idx)ITEM_ID;");
    for (int i = 0; i < plan->naccesses; i++)
        if (gpi_has_buffer(&plan->accesses[i]))
            gpi_line(&e, "m%d += a.offset[%d];", i, i);
    if (plan->reduces)
        gpi_emit_reduction(&e);
    else if (schedule->form.shape == GPI_SHAPE_TILED)
        gpi_emit_tiled_map(&e);
    else if (schedule->form.shape == GPI_SHAPE_MAP)
        gpi_emit_map(&e);
    else
        gpi_emit_run_map(&e);
    gpi_close(&e);
    return e.text;
}
