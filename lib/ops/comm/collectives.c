/* The public collectives. */
#include "config.h"

#include "array/shape.h"
#include "ops/comm/move.h"

#include <string.h>

typedef struct call {
    gpi_pattern pattern;
    gpa_array *x;
    gpa_comm_op op;
    int root;
    gpa_array *target;
    gpa_array **result; /* NULL if the result goes into the target. */
} call;

static bool gives(const gpa_comm *comm, const call *c)
{
    return c->pattern != GPI_BROADCAST || comm->rank == c->root;
}

static bool gets(const gpa_comm *comm, const call *c)
{
    return c->pattern != GPI_REDUCE_TO_ROOT || comm->rank == c->root;
}

/* From the form of `x` to that of the result. */
static gpa_status result_form(const char *name, const gpa_comm *comm, gpi_pattern pattern,
                              gpi_form *form)
{
    const size_t rest = sizeof form->shape - sizeof *form->shape;

    if (pattern == GPI_ALL_GATHER) {
        if (form->ndim == GPA_MAX_DIMS)
            return gpi_fail(GPA_ERROR_SHAPE, "%s: the result would have more than %d dimensions",
                            name, GPA_MAX_DIMS);
        memmove(form->shape + 1, form->shape, rest);
        form->shape[0] = comm->size;
        return gpi_check_shape(name, form->dtype, ++form->ndim, form->shape);
    }
    if (pattern == GPI_REDUCE_SCATTER) {
        if (form->ndim == 0 || form->shape[0] != comm->size)
            return gpi_fail(GPA_ERROR_SHAPE,
                            "%s: shape %s does not start with the number of ranks, %d", name,
                            gpi_format_shape(form->ndim, form->shape).text, comm->size);
        memmove(form->shape, form->shape + 1, rest);
        form->shape[--form->ndim] = 0;
    }
    return GPA_OK;
}

/* Also drops the arrays that this rank's part ignores, and finds the result's form. */
static gpa_status check(const char *name, const gpa_comm *comm, call *c, gpi_form *form)
{
    if (gpi_comm_check(name, comm) || gpi_comm_check_rank(name, comm, "root", c->root) ||
        (gives(comm, c) && gpi_cargo_check(name, comm, c->x)))
        return gpa_error_status();
    if ((unsigned)c->op >= GPI_COMM_OP_COUNT)
        return gpi_fail(GPA_ERROR_VALUE, "%s: %d is not a gpa_comm_op", name, (int)c->op);
    c->x = gives(comm, c) ? c->x : NULL;
    c->target = gets(comm, c) ? c->target : NULL;
    *form = gpi_form_of(c->x);
    gpa_status status = result_form(name, comm, c->pattern, form);
    if (status != GPA_OK || c->result || !gets(comm, c))
        return status;
    return gpi_cargo_check_target(name, comm, c->target, form);
}

static gpa_status take_part(gpa_comm *comm, const call *c, gpi_form *form, gpi_cargo *cargo)
{
    gpi_intent intent = {c->pattern, c->op, c->root, .given = gpi_form_of(c->x ? c->x : c->target)};
    bool has_shares = c->pattern == GPI_ALL_GATHER || c->pattern == GPI_REDUCE_SCATTER;

    gpa_status status = gpi_agree_with_all(comm, &intent);
    if (status == GPA_OK && gets(comm, c))
        status =
            gpi_cargo_make_room(cargo, comm, c->x ? form : &intent.given, c->target, !has_shares);
    if (status != GPA_OK)
        return status;
    const gpi_form *unit = c->pattern == GPI_REDUCE_SCATTER ? form : &intent.given;
    gpi_collective job = {c->pattern, unit->dtype, c->op, c->root, .count = 1};
    for (int axis = 0; axis < unit->ndim; axis++)
        job.count *= unit->shape[axis];
    return gpi_move_collectively(comm, cargo, job);
}

static gpa_status run(gpa_comm *comm, call c)
{
    const char *name = gpi_act_name(c.pattern);
    gpi_cargo cargo = {0};
    gpi_form form;

    gpa_status status = check(name, comm, &c, &form);
    if (status == GPA_OK && c.x)
        status = gpi_cargo_load(&cargo, comm, c.x);
    if (status == GPA_OK)
        status = gpi_comm_begin(name, comm);
    if (status == GPA_OK)
        status = gpi_comm_end(name, comm, take_part(comm, &c, &form, &cargo));
    return gpi_cargo_unload(&cargo, comm, status, c.target, c.result);
}

static gpa_array *make(gpa_comm *comm, call c)
{
    gpa_array *result = NULL;

    c.result = &result;
    if (run(comm, c) == GPA_OK && !result)
        return gpa_empty(comm->context, c.x->dtype, GPA_SHAPE(0));
    return result;
}

gpa_status gpa_comm_barrier(gpa_comm *comm)
{
    gpi_intent intent = {GPI_BARRIER, .given = gpi_form_of(NULL)};

    if (gpi_comm_check("barrier", comm) ||
        gpi_named("barrier", comm->context->backend->finish(comm->context->queue)) ||
        gpi_comm_begin("barrier", comm))
        return gpa_error_status();
    return gpi_comm_end("barrier", comm, gpi_agree_with_all(comm, &intent));
}

gpa_array *gpa_comm_all_reduce(gpa_comm *comm, gpa_array *x, gpa_comm_op op)
{
    return make(comm, (call){GPI_ALL_REDUCE, x, .op = op});
}

gpa_status gpa_comm_all_reduce_into(gpa_comm *comm, gpa_array *x, gpa_comm_op op, gpa_array *target)
{
    return run(comm, (call){GPI_ALL_REDUCE, x, .op = op, .target = target});
}

gpa_array *gpa_comm_reduce(gpa_comm *comm, gpa_array *x, gpa_comm_op op, int root)
{
    return make(comm, (call){GPI_REDUCE_TO_ROOT, x, .op = op, .root = root});
}

gpa_status gpa_comm_reduce_into(gpa_comm *comm, gpa_array *x, gpa_comm_op op, int root,
                                gpa_array *target)
{
    return run(comm, (call){GPI_REDUCE_TO_ROOT, x, .op = op, .root = root, .target = target});
}

gpa_array *gpa_comm_broadcast(gpa_comm *comm, gpa_array *x, int root)
{
    return make(comm, (call){GPI_BROADCAST, x, .root = root});
}

gpa_status gpa_comm_broadcast_into(gpa_comm *comm, gpa_array *x, int root, gpa_array *target)
{
    return run(comm, (call){GPI_BROADCAST, x, .root = root, .target = target});
}

gpa_array *gpa_comm_all_gather(gpa_comm *comm, gpa_array *x)
{
    return make(comm, (call){GPI_ALL_GATHER, .x = x});
}

gpa_status gpa_comm_all_gather_into(gpa_comm *comm, gpa_array *x, gpa_array *target)
{
    return run(comm, (call){GPI_ALL_GATHER, x, .target = target});
}

gpa_array *gpa_comm_reduce_scatter(gpa_comm *comm, gpa_array *x, gpa_comm_op op)
{
    return make(comm, (call){GPI_REDUCE_SCATTER, x, .op = op});
}

gpa_status gpa_comm_reduce_scatter_into(gpa_comm *comm, gpa_array *x, gpa_comm_op op,
                                        gpa_array *target)
{
    return run(comm, (call){GPI_REDUCE_SCATTER, x, .op = op, .target = target});
}
