#include "config.h"

#include "fuse/replay.h"

#include "core/error.h"
#include "core/hash.h"
#include "profile/activity.h"

#include <stdlib.h>

/* More than a loop has lone operations, so that few share a place. */
#define PLACES 64

/* Once merged, dimensions are rarely more. */
#define MOST_DIMS 3
#define ARGUMENT_WORDS 48

/* All that the plan of a lone operation depends on. */
typedef struct signature {
    int length;
    uint64_t words[1 + MOST_DIMS + GPI_MAX_ARITY * (3 + MOST_DIMS)];
} signature;

typedef struct gpi_recording {
    signature signature;
    int64_t generation;
    gpi_kernel *kernel;
    gpi_launch launch;
    int loads[GPI_MAX_ARITY]; /* The operand behind each buffer but the last, which is the result.
                               */
    int donor;                /* An operand, or -1. */
    uint64_t arguments[ARGUMENT_WORDS];
} recording;

/* A kernel is unloaded only to make room for a new one. */
static int64_t generation_of(const gpa_context *context)
{
    return context->compiled + context->loaded;
}

static int first_operand_in(const gpi_value *value, gpi_memory memory)
{
    int i = 0;
    while (!value->operands[i].value || value->operands[i].value->buffer->memory != memory)
        i++;
    return i;
}

static bool dies_with(const gpi_value *input, const gpi_value *reader)
{
    if (input->bound || input->pins > 0)
        return false;
    GPI_LIST_EACH (link, &input->readers)
        if (GPI_CONTAINER(link, gpi_operand, link)->reader != reader)
            return false;
    return true;
}

/* Returns false unless the value is a lone operation that no index error can reach. */
static bool sign(signature *s, const gpi_value *value)
{
    uint64_t *next = s->words;

    if (value->reduces || value->target || value->code > GPI_OP_copy || value->ndim > MOST_DIMS)
        return false;
    *next++ = (uint64_t)value->code << 24 | value->input << 16 | value->dtype << 8 |
              (unsigned)value->ndim;
    for (int dim = 0; dim < value->ndim; dim++)
        *next++ = (uint64_t)value->shape[dim];
    for (const gpi_operand *operand = value->operands; operand < value->operands + value->count;
         operand++) {
        const gpi_value *input = operand->value;
        if (input && (input->pending || !gpi_list_empty(&input->taint.link)))
            return false;
        *next = operand->origin << 8 | operand->dtype;
        if (input)
            *next |= (uint64_t)first_operand_in(value, input->buffer->memory) << 16 |
                     (uint64_t)(input->size == value->size && dies_with(input, value)) << 24;
        next++;
        if (operand->origin == GPI_FROM_CONSTANT) {
            *next++ = operand->constant.u;
            if (operand->dtype == GPA_COMPLEX128)
                memcpy(next++, &operand->constant.f[1], sizeof *next);
            continue;
        }
        *next++ = (uint64_t)operand->offset;
        for (int dim = 0; dim < value->ndim; dim++)
            *next++ = (uint64_t)operand->strides[dim];
    }
    s->length = (int)(next - s->words);
    return true;
}

static recording *place_of(const gpa_context *context, const signature *s)
{
    return &context->graph
                .recordings[gpi_hash(0, s->words, (size_t)s->length * sizeof *s->words) % PLACES];
}

void gpi_replay_record(const gpi_planner *planner, const gpi_job *job)
{
    gpa_context *context = planner->context;
    const gpi_output *output = &planner->outputs[0];
    const gpi_arguments *arguments = &job->arguments;
    signature s;

    if (planner->noutputs > 1 || arguments->bytes > sizeof(uint64_t[ARGUMENT_WORDS]) ||
        !sign(&s, output->value))
        return;
    if (!context->graph.recordings &&
        !(context->graph.recordings = calloc(PLACES, sizeof(recording))))
        return; /* It only saves time. */

    recording *r = place_of(context, &s);
    r->signature = s;
    r->generation = generation_of(context);
    r->kernel = job->kernel;
    r->launch = job->launch;
    r->launch.arguments = memcpy(r->arguments, arguments->words, arguments->bytes);
    for (int i = 0; i < arguments->nbuffers - 1; i++)
        r->loads[i] = first_operand_in(output->value, arguments->buffers[i]);
    r->donor = output->donor ? first_operand_in(output->value, output->donor->buffer->memory) : -1;
}

static gpa_status repeat(gpa_context *context, gpi_value *value, recording *r)
{
    gpi_memory buffers[GPI_MAX_ARITY + 1];
    gpi_value *donor = r->donor >= 0 ? value->operands[r->donor].value : NULL;
    gpi_buffer *result =
        donor ? donor->buffer
              : gpi_pool_take(context, (size_t)(value->size * gpi_itemsize(value->dtype)));
    if (!result)
        return gpa_error_status();

    for (int i = 0; i < r->launch.nbuffers - 1; i++)
        buffers[i] = value->operands[r->loads[i]].value->buffer->memory;
    buffers[r->launch.nbuffers - 1] = result->memory;
    gpi_launch launch = r->launch;
    launch.buffers = buffers;
    gpa_status status = context->backend->launch(context->queue, r->kernel, &launch);
    if (status != GPA_OK) {
        gpi_pool_give(context, donor ? NULL : result);
        return status;
    }
    context->launched++;
    gpi_value_settle(context, value, donor ? gpi_value_surrender(context, donor) : result);
    return GPA_OK;
}

bool gpi_replay(gpa_context *context, gpi_value *value, gpa_status *status)
{
    signature s;

    /* Only a plan can describe a launch for the log or a profile. */
    if (!context->graph.recordings || context->forked || gpi_log_enabled(GPA_LOG_DEBUG) ||
        gpi_watched() || !sign(&s, value))
        return false;
    recording *r = place_of(context, &s);
    if (r->generation != generation_of(context) || r->signature.length != s.length ||
        memcmp(r->signature.words, s.words, (size_t)s.length * sizeof *s.words) != 0)
        return false;
    *status = repeat(context, value, r);
    return true;
}
