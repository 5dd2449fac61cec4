#include "config.h"

#include "fuse/execute.h"

#include "codegen/kernel.h"
#include "core/error.h"
#include "cpu/cpu.h"
#include "fuse/replay.h"
#include "profile/describe.h"

#include <stdlib.h>

static void log_launch(const gpa_context *context, const gpi_plan *plan)
{
    gpi_text text = {0};

    if (!gpi_log_enabled(GPA_LOG_DEBUG))
        return;
    gpi_plan_describe(plan, &text);
    if (!text.failed)
        gpi_log(GPA_LOG_DEBUG, "%s: %s", context->device->info.name, text.data);
    free(text.data);
}

static void give_back(gpi_planner *planner, int count)
{
    for (int i = 0; i < count; i++)
        gpi_pool_give(planner->context, planner->outputs[i].buffer);
}

/* Points each store at its memory. */
static gpa_status allocate_outputs(gpi_planner *planner)
{
    for (int i = 0; i < planner->noutputs; i++) {
        gpi_output *output = &planner->outputs[i];
        const gpi_value *value = output->value,
                        *existing = value->target ? value->target : output->donor;

        if (!existing &&
            !(output->buffer = gpi_pool_take(planner->context,
                                             (size_t)(value->size * gpi_itemsize(value->dtype))))) {
            give_back(planner, i);
            return gpa_error_status();
        }
        planner->plan.accesses[output->access].memory =
            (existing ? existing->buffer : output->buffer)->memory;
    }
    return GPA_OK;
}

/* Gives each check a slot to report in. */
static void assign_slots(gpi_planner *planner)
{
    for (int i = 0; i < planner->ninstances; i++) {
        const gpi_instance *instance = &planner->instances[i];
        if (!instance->value || !gpi_value_is(instance->value, GPI_OP_check))
            continue;
        gpi_access *report = &planner->plan.accesses[instance->access];
        report->offset = gpi_checks_take(planner->context, instance->value->site,
                                         instance->value->operands[1].constant.i, &report->memory);
    }
}

/* Each output takes on the checks and the faults below it, and not those of its siblings. */
static void taint_output(gpi_planner *planner, const gpi_output *output)
{
    gpi_value *written = output->value, *target = written->target;
    bool below[GPI_MAX_INSTANCES] = {false};

    below[output->instance] = true;
    for (int i = output->instance; i >= 0; i--) {
        const gpi_instance *instance = &planner->instances[i];
        const gpi_value *value = instance->value;
        if (!below[i] || !value)
            continue;
        for (int k = 0; k < value->count; k++)
            below[instance->argument[k]] = true;
        if (gpi_value_is(value, GPI_OP_check))
            gpi_taint_add_check(planner->context, &written->taint,
                                (int)planner->plan.accesses[instance->access].offset);
        else if (!value->pending)
            gpi_taint_spread(planner->context, &written->taint, &value->taint);
    }
    if (!target)
        return;
    /* Exported memory is overwritten in place, even when all of it is. */
    if (written->size == target->size)
        gpi_taint_clear(&target->taint);
    gpi_taint_spread(planner->context, &target->taint, &written->taint);
}

/* Settling one output frees what only it needed, which may be another output or a donor. */
static void settle_outputs(gpi_planner *planner)
{
    gpa_context *context = planner->context;

    for (int i = 0; i < planner->noutputs; i++) {
        gpi_value_pin(planner->outputs[i].value);
        if (planner->outputs[i].donor)
            planner->outputs[i].buffer = gpi_value_surrender(context, planner->outputs[i].donor);
    }
    for (int i = 0; i < planner->noutputs; i++)
        gpi_value_settle(context, planner->outputs[i].value, planner->outputs[i].buffer);
    for (int i = 0; i < planner->noutputs; i++)
        gpi_value_unpin(context, planner->outputs[i].value);
}

gpa_status gpi_execute(gpi_planner *planner, bool *missing)
{
    gpa_context *context = planner->context;
    bool on_host = gpi_on_host(context);
    gpi_job job;

    gpa_status status = gpi_context_check(context);
    if (status != GPA_OK)
        return status;
    if (planner->nchecks > 0 && !gpi_checks_have_room(context, planner->nchecks))
        return gpi_checks_make_room(context);
    if (!on_host && !gpi_kernel_find(context, &planner->plan, &job)) {
        if (missing)
            *missing = true;
        return missing ? GPA_OK : gpi_kernel_build(context, &planner->plan, &job);
    }

    status = allocate_outputs(planner);
    if (status != GPA_OK)
        return status;
    if (planner->nchecks > 0)
        assign_slots(planner);
    gpi_activity *activity =
        gpi_watched() ? gpi_activity_begin_plan(context, &planner->plan) : NULL;
    status = on_host ? gpi_cpu_run(context, &planner->plan)
                     : gpi_kernel_launch(context, &planner->plan, &job);
    if (gpi_activity_end(activity, status) != GPA_OK) {
        give_back(planner, planner->noutputs);
        return status;
    }
    log_launch(context, &planner->plan);
    if (!on_host)
        gpi_replay_record(planner, &job);
    for (int i = 0; i < planner->noutputs && (planner->nchecks > 0 || gpi_any_taint(context)); i++)
        taint_output(planner, &planner->outputs[i]);
    settle_outputs(planner);
    return GPA_OK;
}
