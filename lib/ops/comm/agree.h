/* The check that ranks are about to do the same thing. */
#ifndef GPI_OPS_COMM_AGREE_H
#define GPI_OPS_COMM_AGREE_H

#include "ops/comm/comm.h"

/* What a rank can be about to do, beside a gpi_pattern. */
enum {
    GPI_BARRIER = GPI_ALL_GATHER + 1,
    GPI_JOIN_ON_HOST,
    GPI_JOIN_ON_CUDA,
    GPI_SEND,
    GPI_RECEIVE,
    GPI_SEND_RECEIVE,
    GPI_ACT_COUNT
};

/* An array without its elements. A dtype of GPA_NO_DTYPE stands for any array. */
typedef struct gpi_form {
    int32_t dtype, ndim;
    int64_t shape[GPA_MAX_DIMS];
} gpi_form;

/* What one rank tells another. `op` and `root` are 0 where they mean nothing. A collective has only
 * `given`: the form that all ranks must have in common. */
typedef struct gpi_intent {
    int32_t act, op, root, unused;
    gpi_form given, wanted;
} gpi_intent;

/* `x` may be NULL, for any array. */
gpi_form gpi_form_of(const gpa_array *x);

/* Whether an array could have both forms. */
bool gpi_forms_fit(const gpi_form *a, const gpi_form *b);

/* The name of the public function, without its prefix. */
const char *gpi_act_name(int act);

/* Fails unless every rank has this intent. If it leaves `given` open, that is set to the root's. */
gpa_status gpi_agree_with_all(gpa_comm *comm, gpi_intent *intent);

/* Fails unless rank `to` takes an array of the form `given`, and rank `from` sends one that fits
 * `wanted`, which is set to its form. Either rank may be -1, and neither is this one. */
gpa_status gpi_agree_in_pairs(gpa_comm *comm, int to, const gpi_form *given, int from,
                              gpi_form *wanted);

#endif
