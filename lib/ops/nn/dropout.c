/* Dropout. */
#include "config.h"

#include "ops/nn/common.h"
#include "ops/nn/formula.h"
#include "ops/rng.h"

/* A product, not a choice, so that a dropped NaN still shows, as it does in PyTorch. */
static gpa_array *thinned(gpa_array *x, gpa_array *kept, double p)
{
    return scaled(times(widened(x), ref(kept)), p == 1 ? 0 : 1 / (1 - p));
}

gpa_array *gpa_dropout(gpa_rng *rng, gpa_array *x, double p, gpa_array **kept)
{
    if (gpi_check_floats("dropout", x, 0) || gpi_check_fraction("dropout", "probability", p) ||
        gpi_check_draw("dropout", rng, x->dtype, x->ndim, x->shape, true))
        return NULL;
    if (rng->context != gpi_context_of(x))
        return GPI_FAIL_NULL(GPA_ERROR_VALUE,
                             "dropout: the generator and the array are of different contexts");

    gpi_composite_begin();
    gpa_auto gpa_array *chance = gpa_float(1 - p);
    gpa_array *drawn =
        gpi_laid_like(gpa_random_bernoulli(rng, x->ndim, x->shape, chance), GPA_BOOL, x);
    return gpi_composite_pair(gpi_laid_like(thinned(x, drawn, p), x->dtype, x), drawn, kept);
}

gpa_array *gpa_dropout_backward(gpa_array *grad, gpa_array *kept, double p)
{
    const char *operation = "dropout_backward";

    if (gpi_check_floats(operation, grad, 0) || gpi_check_fraction(operation, "probability", p) ||
        gpi_check_partner(operation, "mask", kept, grad, GPA_BOOL, grad->ndim, grad->shape))
        return NULL;
    gpi_composite_begin();
    return gpi_composite_result(gpi_laid_like(thinned(grad, kept, p), grad->dtype, kept));
}
