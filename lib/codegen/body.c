/* The loads, operations and stores of one batch. */
#include "config.h"

#include "codegen/emit.h"

#include <stdio.h>
#include <stdlib.h>

static const char *type_of(const gpi_instruction *instruction)
{
    return gpi_dtypes[instruction->dtype].type;
}

void gpi_select(const gpi_plan *plan, gpi_selection *selection, int instruction)
{
    gpi_level level = (gpi_level)plan->instructions[instruction].level;

    selection->has[instruction] = true;
    for (int i = instruction; i >= 0; i--) {
        const gpi_instruction *needed = &plan->instructions[i];
        /* A nested loop's own instructions are selected too, for the element values that they use.
         */
        for (int k = 0; selection->has[i] && k < needed->count; k++)
            if (plan->instructions[needed->argument[k]].level >= level)
                selection->has[needed->argument[k]] = true;
    }
}

void gpi_select_stored(const gpi_plan *plan, gpi_selection *selection, gpi_level level)
{
    for (int i = 0; i < plan->naccesses; i++)
        if (gpi_is_store(&plan->accesses[i]) && plan->accesses[i].level == level)
            gpi_select(plan, selection, plan->accesses[i].stored);
}

gpi_name gpi_value_name(const gpi_emitter *e, int instruction, gpi_batch batch)
{
    const gpi_instruction *instructions = e->plan->instructions;
    gpi_name name;

    if (instructions[instruction].kind == GPI_SPREAD)
        instruction = instructions[instruction].argument[0];
    const gpi_instruction *value = &instructions[instruction];
    bool same_points =
        value->level == batch.level || (e->plan->columns && batch.level == GPI_LEVEL_ELEMENT);

    if (value->kind == GPI_CONSTANT)
        snprintf(name.text, sizeof name.text, "a.k%d", value->source);
    else
        snprintf(name.text, sizeof name.text, "v%d[%s].e[%s]", instruction,
                 value->level == GPI_LEVEL_ROW ? "0" : "u", same_points ? "j" : "0");
    return name;
}

/* The offset of an access's step `u`, beyond its first element; with `each`, of point `j` of that.
 */
static char *offset_of(const gpi_emitter *e, const gpi_access *access, bool each)
{
    gpi_text text = {0};

    gpi_text_printf(&text, access->level == GPI_LEVEL_ROW ? "r%d" : "o%d[u]", access->layout);
    if (access->level == GPI_LEVEL_NESTED)
        gpi_add_term(e, &text, "n", access->layout, e->plan->ndim);
    if (each)
        gpi_add_term(e, &text, "j", access->layout, gpi_step_dim(e->plan, access->level));
    return gpi_text_finish(&text);
}

/* Reads or writes the points of one step, which the pack `value` holds. */
static void emit_access(gpi_emitter *e, int index, const char *value, gpi_batch batch)
{
    const gpi_access *access = &e->plan->accesses[index];
    const char *type = gpi_dtypes[access->dtype].type;
    bool vector = batch.width > 1 && e->schedule->modes[index] == GPI_ACCESS_VECTOR;
    char *offset = offset_of(e, access, !vector);

    if (!offset) {
        e->text.failed = true;
    } else if (vector && !gpi_has_buffer(access)) {
        /* Telling the compiler that a step is aligned lets its points share one block of Philox. */
        gpi_line(e, "UNROLL for (int j = 0; j < %d; j++) %s.e[j] = ((a.p%d + (%s)) & -%d) | j;",
                 batch.width, value, index, offset, batch.width);
    } else if (!gpi_has_buffer(access)) {
        gpi_line(e, "UNROLL for (int j = 0; j < %d; j++) %s.e[j] = a.p%d + (%s);", batch.width,
                 value, index, offset);
    } else if (vector && gpi_is_store(access)) {
        gpi_line(e, "*(GLOBAL %sx%d *)(m%d + (%s)) = %s;", type, batch.width, index, offset, value);
    } else if (vector) {
        gpi_line(e, "%s = *(GLOBAL const %sx%d *)(m%d + (%s));", value, type, batch.width, index,
                 offset);
    } else if (gpi_is_store(access)) {
        gpi_line(e, "UNROLL for (int j = 0; j < %d; j++) m%d[%s] = %s.e[j];", batch.width, index,
                 offset, value);
    } else {
        gpi_line(e, "UNROLL for (int j = 0; j < %d; j++) %s.e[j] = m%d[%s];", batch.width, value,
                 index, offset);
    }
    free(offset);
}

static bool is_selected(const gpi_emitter *e, const gpi_selection *selection, int i,
                        gpi_batch batch)
{
    const gpi_instruction *instruction = &e->plan->instructions[i];
    return selection->has[i] && instruction->level == batch.level &&
           instruction->kind != GPI_CONSTANT && instruction->kind != GPI_SPREAD;
}

void gpi_emit_loads(gpi_emitter *e, const gpi_selection *selection, gpi_batch batch)
{
    const gpi_plan *plan = e->plan;

    for (int i = 0; i < plan->ninstructions; i++)
        if (is_selected(e, selection, i, batch))
            gpi_line(e, "%sx%d v%d[%d];", type_of(&plan->instructions[i]), batch.width, i,
                     batch.steps);
    gpi_unroll(e, "u", batch.steps);
    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        gpi_name value;
        if (!is_selected(e, selection, i, batch) || instruction->count > 0 ||
            e->schedule->modes[instruction->source] == GPI_ACCESS_TILE)
            continue;
        snprintf(value.text, sizeof value.text, "v%d[u]", i);
        emit_access(e, instruction->source, value.text, batch);
    }
    gpi_close(e);
    if (batch.level == GPI_LEVEL_ELEMENT)
        gpi_line(e, "LOADS_ISSUED();");
}

static bool applies(const gpi_instruction *instruction, gpi_opcode op)
{
    return instruction->kind == GPI_APPLY && instruction->code == op;
}

/* Whether the sign of a NaN means nothing to it, nor in its result. */
static bool is_arithmetic(const gpi_instruction *x)
{
    return x->kind == GPI_REDUCE || applies(x, GPI_OP_add) || applies(x, GPI_OP_subtract) ||
           applies(x, GPI_OP_multiply) || applies(x, GPI_OP_divide) || applies(x, GPI_OP_exp);
}

static bool feeds_only_arithmetic(const gpi_plan *plan, int value)
{
    for (int i = 0; i < plan->naccesses; i++)
        if (plan->accesses[i].stored == value)
            return false;
    for (int i = value + 1; i < plan->ninstructions; i++)
        for (int k = 0; k < plan->instructions[i].count; k++)
            if (plan->instructions[i].argument[k] == value &&
                !is_arithmetic(&plan->instructions[i]))
                return false;
    return true;
}

/* Keeping a NaN's sign makes three instructions of a GPU's one conversion; see kernels/types.h. */
static gpi_name function_of(const gpi_plan *plan, int i)
{
    const gpi_instruction *x = &plan->instructions[i];

    if (applies(x, GPI_OP_to_float16) && is_arithmetic(&plan->instructions[x->argument[0]]))
        return (gpi_name){"native_narrow_f16"};
    if (applies(x, GPI_OP_from_float16) && feeds_only_arithmetic(plan, i))
        return (gpi_name){"native_widen_f16"};
    return gpi_function_name((gpi_opcode)x->code, (gpa_dtype)x->input);
}

static void emit_application(gpi_emitter *e, int i, gpi_batch batch)
{
    const gpi_instruction *instruction = &e->plan->instructions[i];
    gpi_name arguments[GPI_MAX_ARITY] = {{""}, {""}, {""}};

    for (int k = 0; k < instruction->count; k++)
        arguments[k] = gpi_value_name(e, instruction->argument[k], batch);
    gpi_line(e, "v%d[u].e[j] = %s(%s%s%s%s%s);", i, function_of(e->plan, i).text, arguments[0].text,
             instruction->count > 1 ? ", " : "", arguments[1].text,
             instruction->count > 2 ? ", " : "", arguments[2].text);
}

static void emit_check(gpi_emitter *e, int i, gpi_batch batch)
{
    const gpi_instruction *instruction = &e->plan->instructions[i];

    /* Past a tile's edge, operands come from different points and may make an index of their own.
     */
    gpi_line(e, "v%d[u].e[j] = check_index(%s, %s, m%d, %s);", i,
             gpi_value_name(e, instruction->argument[0], batch).text,
             gpi_value_name(e, instruction->argument[1], batch).text, instruction->source,
             e->form->shape == GPI_SHAPE_TILED ? "live[u]" : "true");
}

static void open_points(gpi_emitter *e, gpi_batch batch)
{
    gpi_unroll(e, "u", batch.steps);
    gpi_unroll(e, "j", batch.width);
}

static void close_points(gpi_emitter *e)
{
    gpi_close(e);
    gpi_close(e);
}

/* It has a loop over the points to itself, so that all its loads are in flight together. */
static void emit_gather(gpi_emitter *e, int i, gpi_batch batch)
{
    const gpi_instruction *instruction = &e->plan->instructions[i];

    close_points(e);
    open_points(e, batch);
    gpi_line(e, "v%d[u].e[j] = m%d[%s];", i, instruction->source,
             gpi_value_name(e, instruction->argument[0], batch).text);
    close_points(e);
    gpi_line(e, "LOADS_ISSUED();");
    open_points(e, batch);
}

static bool is_bundled(const gpi_emitter *e, const gpi_instruction *instruction, gpi_batch batch)
{
    return gpi_is_bundles(e, batch.width) && instruction->kind == GPI_APPLY &&
           gpi_has_bundle((gpi_opcode)instruction->code, (gpa_dtype)instruction->input);
}

static void emit_bundled(gpi_emitter *e, int i, gpi_batch batch)
{
    const gpi_instruction *instruction = &e->plan->instructions[i];
    gpa_dtype input = (gpa_dtype)instruction->input;

    close_points(e);
    gpi_unroll(e, "u", batch.steps);
    gpi_line(e, "%s x[%d];", gpi_dtypes[input].type, batch.width);
    gpi_line(e, "UNROLL for (int j = 0; j < %d; j++) x[j] = %s;", batch.width,
             gpi_value_name(e, instruction->argument[0], batch).text);
    gpi_line(e, "UNROLL for (int j = 0; j < %d; j += %d) bundle_%s(v%d[u].e + j, x + j);",
             batch.width, GPI_BUNDLE, gpi_function_name((gpi_opcode)instruction->code, input).text,
             i);
    gpi_close(e);
    open_points(e, batch);
}

/* The selected applications from `first` up to the next nested reduction, whose number it returns.
 */
static int emit_applications(gpi_emitter *e, const gpi_selection *selection, gpi_batch batch,
                             int first)
{
    const gpi_plan *plan = e->plan;
    int i = first;

    open_points(e, batch);
    for (; i < plan->ninstructions; i++) {
        if (!is_selected(e, selection, i, batch))
            continue;
        if (plan->instructions[i].kind == GPI_REDUCE && batch.level == GPI_LEVEL_ELEMENT)
            break;
        if (is_bundled(e, &plan->instructions[i], batch))
            emit_bundled(e, i, batch);
        else if (plan->instructions[i].kind == GPI_APPLY)
            emit_application(e, i, batch);
        else if (plan->instructions[i].kind == GPI_CHECK)
            emit_check(e, i, batch);
        else if (plan->instructions[i].kind == GPI_GATHER)
            emit_gather(e, i, batch);
    }
    close_points(e);
    return i;
}

/* All the batch's steps share one loop, so that loads which they have in common are made once. */
static void emit_nested_loop(gpi_emitter *e, int i, int steps)
{
    const gpi_instruction *instruction = &e->plan->instructions[i];
    gpi_batch batch = {GPI_LEVEL_NESTED, steps, e->form->nested_width};
    gpi_selection selection = {{0}};

    gpi_select(e->plan, &selection, instruction->argument[0]);
    gpi_line(e, "UNROLL for (int u = 0; u < %d; u++) v%d[u].e[0] = a.k%d;", steps, i,
             instruction->source);
    gpi_line(e, "for (idx n = 0; n < a.nested; n += %d) {", batch.width);
    gpi_emit_loads(e, &selection, batch);
    emit_applications(e, &selection, batch, 0);
    gpi_unroll(e, "u", steps);
    gpi_line(
        e, "UNROLL for (int j = 0; j < %d; j++) v%d[u].e[0] = %s(v%d[u].e[0], %s);", batch.width, i,
        gpi_function_name(gpi_reducers[instruction->code].combine, (gpa_dtype)instruction->input)
            .text,
        i, gpi_value_name(e, instruction->argument[0], batch).text);
    gpi_close(e);
    gpi_close(e);
}

void gpi_emit_operations(gpi_emitter *e, const gpi_selection *selection, gpi_batch batch)
{
    for (int i = 0; (i = emit_applications(e, selection, batch, i)) < e->plan->ninstructions; i++)
        emit_nested_loop(e, i, batch.steps);
}

void gpi_emit_stores(gpi_emitter *e, gpi_batch batch, const char *condition)
{
    for (int i = 0; i < e->plan->naccesses; i++) {
        const gpi_access *access = &e->plan->accesses[i];
        if (!gpi_is_store(access) || access->level != batch.level)
            continue;
        gpi_line(e, "UNROLL for (int u = 0; u < %d; u++) if (%s) {", batch.steps, condition);
        gpi_line(e, "%sx%d out;", gpi_dtypes[access->dtype].type, batch.width);
        gpi_line(e, "UNROLL for (int j = 0; j < %d; j++) out.e[j] = %s;", batch.width,
                 gpi_value_name(e, access->stored, batch).text);
        emit_access(e, i, "out", batch);
        gpi_close(e);
    }
}
