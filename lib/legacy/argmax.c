#include "config.h"

#include "array.h"

static const char operation[] = "GpuArray_maxandargmax";

/* The axes that stay, and then those in `reduced`. */
static int order_axes(const GpuArray *src, unsigned count, const unsigned *reduced, int *order)
{
    uint64_t mask = 0;

    if (count == 0 || count > src->nd || !reduced)
        return gpi_ga_fail(src->data->ctx, GA_INVALID_ERROR, "%s: needs a list of 1 to %u axes",
                           operation, src->nd);
    for (unsigned i = 0; i < count; i++) {
        if (reduced[i] >= src->nd || mask >> reduced[i] & 1)
            return gpi_ga_fail(src->data->ctx, GA_INVALID_ERROR,
                               "%s: axis %u is repeated, or is not one of %u", operation,
                               reduced[i], src->nd);
        mask |= (uint64_t)1 << reduced[i];
        order[src->nd - count + i] = (int)reduced[i];
    }
    for (unsigned axis = 0; axis < src->nd; axis++)
        if (!(mask >> axis & 1))
            *order++ = (int)axis;
    return GA_NO_ERROR;
}

static int output(const GpuArray *src, const GpuArray *dst, unsigned nkept, const int *order,
                  gpa_array **view)
{
    int err = gpi_ga_elements(operation, dst, view);
    if (err != GA_NO_ERROR)
        return err;

    bool fits = dst->nd == nkept && dst->data->ctx == src->data->ctx;
    for (unsigned axis = 0; fits && axis < nkept; axis++)
        fits = dst->dimensions[axis] == src->dimensions[order[axis]];
    return fits ? GA_NO_ERROR
                : gpi_ga_fail(src->data->ctx, GA_INVALID_ERROR,
                              "%s: each output needs the source's context and its other %u axes",
                              operation, nkept);
}

int GpuArray_maxandargmax(GpuArray *dstMax, GpuArray *dstArgmax, const GpuArray *src,
                          unsigned reduxLen, const unsigned *reduxList)
{
    gpa_auto gpa_array *x = NULL, *maxima = NULL, *positions = NULL;
    int order[GPA_MAX_DIMS] = {0}, last[GPA_MAX_DIMS];

    int err = gpi_ga_elements(operation, src, &x);
    if (err || (err = order_axes(src, reduxLen, reduxList, order)) ||
        (err = output(src, dstMax, src->nd - reduxLen, order, &maxima)) ||
        (err = output(src, dstArgmax, src->nd - reduxLen, order, &positions)))
        return err;

    for (unsigned i = 0; i < reduxLen; i++)
        last[i] = (int)(src->nd - reduxLen + i);
    gpa_replace(&x, gpa_permute_dims(x, (int)src->nd, order));
    gpa_auto gpa_array *largest = gpa_max(x, (int)reduxLen, last, 0),
                       *where = gpa_argmax(x, (int)reduxLen, last, 0);
    if (!where || gpa_assign(maxima, largest) || gpa_assign(positions, where))
        return gpi_ga_relay(src->data->ctx, operation);
    return GA_NO_ERROR;
}
