#include "config.h"

#include "fuse/direct.h"

#include "core/arith.h"
#include "cpu/cpu.h"
#include "profile/activity.h"

/* Up to here, planning would take longer than a simple loop, and a second thread would not help. */
#define MOST_ELEMENTS 4096

/* Each constant is spread over this many, which takes 12 KiB of the stack in all. */
#define RUN 256

/* Whether the loop can read the operand as it is. */
static bool is_ready(const gpi_value *value, int index)
{
    const gpi_operand *operand = &value->operands[index];
    const gpi_value *input = operand->value;

    if (operand->dtype != gpi_op_operand((gpi_opcode)value->code, value->input, index))
        return false;
    return operand->origin == GPI_FROM_CONSTANT ||
           (operand->origin == GPI_FROM_STORAGE && !input->pending &&
            gpi_list_empty(&input->taint.link) && (value->ndim == 0 || operand->strides[0] == 1));
}

static bool is_one_loop(const gpi_value *value)
{
    if (value->reduces || value->target || value->code >= GPI_OP_copy || value->ndim > 1 ||
        value->size > MOST_ELEMENTS || gpi_ops[value->code].rule == GPI_RULE_INTERNAL ||
        gpi_is_16bit_float(value->input) ||
        value->dtype != gpi_op_result((gpi_opcode)value->code, value->input))
        return false;
    for (int i = 0; i < value->count; i++)
        if (!is_ready(value, i))
            return false;
    return true;
}

static void run_loop(const gpi_value *value, char *result)
{
    gpi_constant spread[GPI_MAX_ARITY][RUN];
    const void *operands[GPI_MAX_ARITY] = {0};
    int64_t run = value->size;

    for (int i = 0; i < value->count; i++) {
        const gpi_operand *operand = &value->operands[i];
        int64_t size = gpi_itemsize(operand->dtype);
        if (operand->value)
            continue;
        run = gpi_min(run, RUN);
        gpi_cpu_copy((int)size, 1, &run, spread[i], &size, &operand->constant,
                     (const int64_t[]){0});
        operands[i] = spread[i];
    }
    for (int64_t done = 0; done < value->size; done += run) {
        for (int i = 0; i < value->count; i++) {
            const gpi_operand *operand = &value->operands[i];
            if (operand->value)
                operands[i] = (const char *)operand->value->buffer->memory +
                              (operand->offset + done) * gpi_itemsize(operand->dtype);
        }
        gpi_cpu_apply((gpi_opcode)value->code, value->input, gpi_min(run, value->size - done),
                      result + done * gpi_itemsize(value->dtype), operands);
    }
}

bool gpi_run_directly(gpa_context *context, gpi_value *value, gpa_status *status)
{
    /* Only a plan can describe itself for the log or a profile. */
    if (!is_one_loop(value) || gpi_log_enabled(GPA_LOG_DEBUG) || gpi_watched())
        return false;
    gpi_buffer *result = gpi_pool_take(context, (size_t)(value->size * gpi_itemsize(value->dtype)));
    *status = result ? GPA_OK : gpa_error_status();
    if (!result)
        return true;

    run_loop(value, (char *)result->memory);
    context->launched++;
    gpi_value_settle(context, value, result);
    return true;
}
