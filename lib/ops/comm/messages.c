/* Sending and receiving between two ranks. */
#include "config.h"

#include "ops/comm/move.h"

/* A rank is -1, and its array NULL, for the half that the act lacks. */
typedef struct call {
    int act;
    gpa_array *x;
    int to, from;
    gpa_array *target;
    gpa_array **result; /* NULL if the result goes into the target. */
} call;

static gpa_status check(const char *name, const gpa_comm *comm, const call *c)
{
    bool sends = c->act != GPI_RECEIVE, receives = c->act != GPI_SEND;

    if (gpi_comm_check(name, comm) ||
        (sends && (gpi_comm_check_rank(name, comm, "destination", c->to) ||
                   gpi_cargo_check(name, comm, c->x))) ||
        (receives && gpi_comm_check_rank(name, comm, "source", c->from)))
        return gpa_error_status();
    if ((c->to == comm->rank) != (c->from == comm->rank))
        return gpi_fail(GPA_ERROR_VALUE, "%s: rank %d would wait for itself", name, comm->rank);

    gpi_form form = gpi_form_of(c->to == comm->rank ? c->x : NULL);
    return receives && !c->result ? gpi_cargo_check_target(name, comm, c->target, &form) : GPA_OK;
}

static gpa_status take_part(gpa_comm *comm, const call *c, gpi_cargo *cargo)
{
    gpi_form given = gpi_form_of(c->x), wanted = gpi_form_of(c->target);
    gpa_status status = GPA_OK;

    if (c->to == comm->rank)
        wanted = given;
    else
        status = gpi_agree_in_pairs(comm, c->to, &given, c->from, &wanted);
    if (status == GPA_OK && c->from >= 0)
        status = gpi_cargo_make_room(cargo, comm, &wanted, c->target, false);
    if (status != GPA_OK)
        return status;

    gpi_span sent = {0, c->x ? c->x->size : 0}, received = {0, cargo->to ? cargo->to->size : 0};
    if (c->to == c->from)
        return gpi_move_along(comm, cargo, 1, &(gpi_route){c->to, sent, received});
    return gpi_move_along(comm, cargo, 2,
                          (gpi_route[]){{c->to, .sent = sent}, {c->from, .received = received}});
}

static gpa_status run(gpa_comm *comm, call c)
{
    const char *name = gpi_act_name(c.act);
    gpi_cargo cargo = {0};

    gpa_status status = check(name, comm, &c);
    if (status == GPA_OK && c.x)
        status = gpi_cargo_load(&cargo, comm, c.x);
    if (status == GPA_OK)
        status = gpi_comm_begin(name, comm);
    if (status == GPA_OK)
        status = gpi_comm_end(name, comm, take_part(comm, &c, &cargo));
    return gpi_cargo_unload(&cargo, comm, status, c.target, c.result);
}

gpa_status gpa_comm_send(gpa_comm *comm, gpa_array *x, int to)
{
    return run(comm, (call){GPI_SEND, x, to, .from = -1});
}

gpa_array *gpa_comm_receive(gpa_comm *comm, int from)
{
    gpa_array *result = NULL;

    run(comm, (call){GPI_RECEIVE, .to = -1, .from = from, .result = &result});
    return result;
}

gpa_status gpa_comm_receive_into(gpa_comm *comm, int from, gpa_array *target)
{
    return run(comm, (call){GPI_RECEIVE, .to = -1, .from = from, .target = target});
}

gpa_array *gpa_comm_send_receive(gpa_comm *comm, gpa_array *x, int to, int from)
{
    gpa_array *result = NULL;

    run(comm, (call){GPI_SEND_RECEIVE, x, to, from, .result = &result});
    return result;
}

gpa_status gpa_comm_send_receive_into(gpa_comm *comm, gpa_array *x, int to, int from,
                                      gpa_array *target)
{
    return run(comm, (call){GPI_SEND_RECEIVE, x, to, from, .target = target});
}
