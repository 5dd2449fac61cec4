/* Layer normalization. A row stays on chip, so its two-pass variance costs one read. */
#include "config.h"

#include "core/arith.h"
#include "ops/nn/common.h"
#include "ops/nn/formula.h"
#include "ops/rng.h"

typedef struct layer {
    gpa_array *x;
    int first; /* The first of the axes that make a row. */
} layer;

static gpa_status check_layer(const char *operation, gpa_array *x, int naxes, double epsilon,
                              layer *l)
{
    if (gpi_check_floats(operation, x, 0))
        return gpa_error_status();
    if (naxes < 1 || naxes > x->ndim)
        return gpi_fail(GPA_ERROR_AXIS, "%s: cannot normalize the last %d axes of shape %s",
                        operation, naxes, gpi_format_shape(x->ndim, x->shape).text);
    *l = (layer){x, x->ndim - naxes};
    return gpi_check_not_negative(operation, "epsilon", epsilon);
}

static gpa_array *row_means(gpa_array *values, const layer *l)
{
    int64_t length = gpi_product(l->x->ndim - l->first, l->x->shape + l->first);
    return over(sum_over(values, axes_between(l->first, l->x->ndim), true),
                gpa_float((double)length));
}

/* Returns the rows with mean 0 and variance 1, and gives new references to their statistics. */
static gpa_array *standardize(const layer *l, double epsilon, gpa_array **mean,
                              gpa_array **inverse_std)
{
    *mean = row_means(ref(l->x), l);
    gpa_array *centred = gpa_subtract(l->x, *mean);
    *inverse_std = inverse_root(row_means(gpa_square(centred), l), epsilon);
    return times(centred, ref(*inverse_std));
}

gpa_array *gpa_layer_norm(gpa_array *x, int naxes, gpa_array *const *optional_weight,
                          gpa_array *const *optional_bias, double epsilon)
{
    const char *operation = "layer_norm";
    gpa_array *weight, *bias;
    layer l;

    if (check_layer(operation, x, naxes, epsilon, &l) ||
        gpi_check_parameter(operation, "weight", optional_weight, x, l.first, naxes, &weight) ||
        gpi_check_parameter(operation, "bias", optional_bias, x, l.first, naxes, &bias))
        return NULL;
    gpi_composite_begin();
    gpa_auto gpa_array *mean = NULL, *inverse_std = NULL;
    gpa_array *standard = standardize(&l, epsilon, &mean, &inverse_std);
    return gpi_result_like(plus_optional(times_optional(standard, weight), bias), x);
}

static gpa_array *input_gradient(const layer *l, gpa_array *grad, gpa_array *weight,
                                 gpa_array *standard, gpa_array *inverse_std)
{
    gpa_auto gpa_array *pull = times_optional(widened(grad), weight);
    gpa_array *level = row_means(ref(pull), l);
    gpa_array *slope = row_means(gpa_multiply(pull, standard), l);
    gpa_array *rest = minus(minus(ref(pull), level), times(ref(standard), slope));

    return gpi_laid_like(times(rest, ref(inverse_std)), l->x->dtype, l->x);
}

/* A sum over no axes is a copy, so the result never shares the storage of `values`. */
static gpa_array *column_sums(gpa_array *values, const layer *l, gpa_dtype dtype)
{
    return gpi_consume_cast(sum_over(values, axes_between(0, l->first), false), dtype);
}

gpa_status gpa_layer_norm_backward(gpa_array *grad, gpa_array *x, int naxes,
                                   gpa_array *const *optional_weight, double epsilon,
                                   gpa_array **grad_x, gpa_array **grad_weight,
                                   gpa_array **grad_bias)
{
    const char *operation = "layer_norm_backward";
    gpa_array *weight, *values[3] = {NULL};
    layer l;

    if (gpi_check_gradient(operation, grad, x, 0) ||
        check_layer(operation, x, naxes, epsilon, &l) ||
        gpi_check_parameter(operation, "weight", optional_weight, x, l.first, naxes, &weight))
        return gpa_error_status();
    gpa_dtype dtype = weight ? weight->dtype : x->dtype;

    gpi_composite_begin();
    gpa_array *mean, *inverse_std, *standard = standardize(&l, epsilon, &mean, &inverse_std);
    /* The columns' kernel standardizes anew: sharing `standard` would have it stored. */
    if (grad_weight)
        values[1] = column_sums(times(times(gpa_subtract(x, mean), ref(inverse_std)), ref(grad)),
                                &l, dtype);
    if (grad_bias)
        values[2] = column_sums(ref(grad), &l, dtype);
    /* It is the newest, so it runs first if all are evaluated together, and leaves the statistics.
     */
    if (grad_x)
        values[0] = input_gradient(&l, grad, weight, standard, inverse_std);
    gpa_release(standard);
    gpa_release(mean);
    gpa_release(inverse_std);
    return gpi_composite_results(3, values, (gpa_array * *[]){grad_x, grad_weight, grad_bias});
}
