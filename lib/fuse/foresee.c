#include "config.h"

#include "fuse/foresee.h"

#include <stdlib.h>

/* A plan tells a load from a position by its having memory. */
static gpi_buffer stand_in = {.memory = &stand_in};

gpa_status gpi_rehearse(gpi_rehearsal *rehearsal, const gpi_planner *planner)
{
    gpi_value **marked = reallocarray(
        rehearsal->marked, rehearsal->count + (size_t)planner->ninstances, sizeof(gpi_value *));

    if (!marked)
        return GPA_ERROR_MEMORY;
    rehearsal->marked = marked;
    if (!gpi_batch_add(&rehearsal->batch, &planner->plan))
        return GPA_ERROR_MEMORY;

    /* What the kernel would leave with no reader is marked too, as it would read nothing more. */
    for (int i = 0; i < planner->ninstances; i++) {
        const gpi_instance *instance = &planner->instances[i];
        if (!gpi_is_computed(instance) || (!instance->stored && instance->value->survives))
            continue;
        instance->value->pending = false;
        instance->value->buffer = &stand_in;
        marked[rehearsal->count++] = instance->value;
    }
    return GPA_OK;
}

void gpi_rehearsal_end(gpi_rehearsal *rehearsal)
{
    for (size_t i = 0; i < rehearsal->count; i++) {
        rehearsal->marked[i]->pending = true;
        rehearsal->marked[i]->buffer = NULL;
    }
    free(rehearsal->marked);
    gpi_batch_build(&rehearsal->batch);
}
