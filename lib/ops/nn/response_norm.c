/* Local response normalization: a window along the channels, and an expression. */
#include "config.h"

#include "core/arith.h"
#include "ops/nn/common.h"
#include "ops/nn/formula.h"
#include "ops/nn/window.h"

#include <inttypes.h>
#include <math.h>

#define CHANNELS 1

static gpa_status check_constants(const char *operation, int64_t size, double alpha, double beta,
                                  double k)
{
    if (size < 1 || size > INT32_MAX)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the size must be from 1 to %d, not %" PRId64,
                        operation, INT32_MAX, size);
    if (!isfinite(alpha) || !isfinite(beta) || !isfinite(k))
        return gpi_fail(GPA_ERROR_VALUE, "%s: alpha, beta and k must be finite, not %g, %g and %g",
                        operation, alpha, beta, k);
    return GPA_OK;
}

/* The mean of each channel's neighbours or of their squares; or that mean's backward function. */
static gpa_array *across_channels(gpa_array *x, int64_t size, int kind, bool backward)
{
    if (!x)
        return NULL;
    int64_t channels = x->shape[CHANNELS];
    /* Taps further away than this are all zeros. */
    int64_t earlier = gpi_min(size / 2, channels), later = gpi_min((size - 1) / 2, channels);
    gpi_window window = {.kind = kind,
                         .backward = backward,
                         .first = CHANNELS,
                         .count = 1,
                         .divisor = size,
                         .axes = {{.before = channels,
                                   .after = channels,
                                   .size = earlier + 1 + later,
                                   .stride = 1,
                                   .padding = earlier,
                                   .dilation = 1}}};

    return gpi_apply_window(&window, x, gpi_dtypes[x->dtype].computed, NULL);
}

static gpa_array *energy(gpa_array *x, int64_t size, double alpha, double k)
{
    return shifted(scaled(across_channels(x, size, WINDOW_SQUARES, false), alpha), k);
}

static gpa_array *damping(gpa_array *base, double beta)
{
    return gpi_consume(GPI_OP_pow, base, gpa_float(-beta));
}

gpa_array *gpa_local_response_norm(gpa_array *x, int64_t size, double alpha, double beta, double k)
{
    const char *operation = "local_response_norm";

    if (gpi_check_floats(operation, x, 2) || check_constants(operation, size, alpha, beta, k))
        return NULL;
    gpi_composite_begin();
    return gpi_result_like(times(ref(x), damping(energy(x, size, alpha, k), beta)), x);
}

gpa_array *gpa_local_response_norm_backward(gpa_array *grad, gpa_array *x, int64_t size,
                                            double alpha, double beta, double k)
{
    const char *operation = "local_response_norm_backward";

    if (gpi_check_gradient(operation, grad, x, 2) ||
        check_constants(operation, size, alpha, beta, k))
        return NULL;
    gpi_composite_begin();
    gpa_auto gpa_array *base = energy(x, size, alpha, k);
    gpa_auto gpa_array *direct = times(ref(grad), damping(ref(base), beta));
    gpa_auto gpa_array *shares =
        gpi_laid_like(over(gpa_multiply(direct, x), ref(base)), gpi_dtypes[x->dtype].computed, x);
    gpa_array *indirect = times(ref(x), across_channels(shares, size, WINDOW_SUM, true));
    return gpi_result_like(minus(ref(direct), scaled(indirect, 2 * alpha * beta)), x);
}
