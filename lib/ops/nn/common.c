#include "config.h"

#include "ops/nn/common.h"

#include "array/create.h"
#include "array/defer.h"
#include "ops/elementwise.h"

#include <string.h>

gpa_status gpi_check_floats(const char *operation, const gpa_array *x, int ndim)
{
    if (gpi_check_array(operation, x))
        return gpa_error_status();
    if (gpi_kind_of(x->dtype) != GPI_KIND_REAL)
        return gpi_fail(GPA_ERROR_DTYPE, "%s: needs real floats, not %s", operation,
                        gpi_dtypes[x->dtype].name);
    if (x->ndim < ndim)
        return gpi_fail(GPA_ERROR_SHAPE, "%s: needs at least %d ax%cs, not shape %s", operation,
                        ndim, ndim == 1 ? 'i' : 'e', gpi_format_shape(x->ndim, x->shape).text);
    return GPA_OK;
}

gpa_status gpi_check_partner(const char *operation, const char *name, gpa_array *other,
                             gpa_array *x, gpa_dtype dtype, int ndim, const int64_t *shape)
{
    gpa_context *context;

    if (gpi_check_array(operation, other) ||
        gpi_common_context(operation, GPA_ARRAYS(x, other), &context))
        return gpa_error_status();
    if (other->ndim != ndim || memcmp(other->shape, shape, (size_t)ndim * sizeof *shape) != 0)
        return gpi_fail(GPA_ERROR_SHAPE, "%s: for shape %s, the %s must have shape %s, not %s",
                        operation, gpi_format_shape(x->ndim, x->shape).text, name,
                        gpi_format_shape(ndim, shape).text,
                        gpi_format_shape(other->ndim, other->shape).text);
    if (other->dtype != dtype)
        return gpi_fail(GPA_ERROR_DTYPE, "%s: the %s must be %s, not %s", operation, name,
                        gpi_dtypes[dtype].name, gpi_dtypes[other->dtype].name);
    return GPA_OK;
}

gpa_status gpi_check_gradient(const char *operation, gpa_array *grad, gpa_array *x, int ndim)
{
    if (gpi_check_array(operation, grad) || gpi_check_floats(operation, x, ndim))
        return gpa_error_status();
    return gpi_check_partner(operation, "gradient", grad, x, x->dtype, x->ndim, x->shape);
}

gpa_status gpi_check_parameter(const char *operation, const char *name, gpa_array *const *address,
                               gpa_array *x, int first, int count, gpa_array **parameter)
{
    gpa_status status = gpi_optional(operation, address, parameter);
    gpa_dtype wide = gpi_dtypes[x->dtype].computed;

    if (!*parameter)
        return status;
    return gpi_check_partner(operation, name, *parameter, x,
                             (*parameter)->dtype == wide ? wide : x->dtype, count,
                             x->shape + first);
}

gpa_status gpi_check_fraction(const char *operation, const char *name, double value)
{
    if (value >= 0 && value <= 1)
        return GPA_OK;
    return gpi_fail(GPA_ERROR_VALUE, "%s: the %s must be from 0 to 1, not %g", operation, name,
                    value);
}

gpa_array *gpi_along(const gpa_array *v, const gpa_array *x, int axis)
{
    if (!v)
        return NULL;
    gpi_geometry geometry = {.ndim = x->ndim - axis, .offset = v->offset};
    for (int i = 0; i < geometry.ndim; i++) {
        geometry.shape[i] = i == 0 ? v->size : 1;
        geometry.strides[i] = v->strides[0];
    }
    return gpi_array_view(v, &geometry);
}

gpa_array *gpi_laid_like(gpa_array *value, gpa_dtype dtype, const gpa_array *x)
{
    gpi_geometry geometry;
    bool alike = value && value->dtype == dtype && value->ndim == x->ndim;

    gpi_geometry_like(&geometry, x);
    for (int axis = 0; alike && axis < x->ndim; axis++)
        alike = value->shape[axis] == x->shape[axis] &&
                (x->shape[axis] == 1 || value->strides[axis] == geometry.strides[axis]);
    if (!alike)
        gpa_replace(&value, gpi_lay_out(gpi_context_of(x), value, dtype, &geometry));
    return value;
}

gpa_array *gpi_result_like(gpa_array *value, const gpa_array *x)
{
    return gpi_composite_result(gpi_laid_like(value, x->dtype, x));
}

gpa_status gpi_composite_results(int count, gpa_array **values, gpa_array **const *results)
{
    bool made = true;

    gpi_composite_end(NULL);
    for (int i = 0; i < count && made; i++) {
        if (!results[i])
            continue;
        gpi_composite_begin();
        values[i] = gpi_composite_result(values[i]);
        made = values[i] != NULL;
    }
    for (int i = 0; i < count; i++) {
        if (made && results[i])
            *results[i] = values[i];
        else
            gpa_release(values[i]);
    }
    return made ? GPA_OK : gpa_error_status();
}

gpa_array *gpi_composite_pair(gpa_array *result, gpa_array *extra, gpa_array **wanted)
{
    gpa_array *made = NULL;

    gpi_composite_results(2, (gpa_array *[]){result, extra}, (gpa_array * *[]){&made, wanted});
    return made;
}
