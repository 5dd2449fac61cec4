/* Printing GpuArrays, for debugging. */
#include "config.h"

#include "array.h"

#include <inttypes.h>

void GpuArray_fprintf(FILE *fd, const GpuArray *a)
{
    static const struct {
        int bit;
        const char *name;
    } flags[] = {{GA_C_CONTIGUOUS, "GA_C_CONTIGUOUS"},
                 {GA_F_CONTIGUOUS, "GA_F_CONTIGUOUS"},
                 {GA_ALIGNED, "GA_ALIGNED"},
                 {GA_WRITEABLE, "GA_WRITEABLE"}};
    const char *type = gpuarray_get_type(a->typecode)->cluda_name;
    GpuArray right = *a;

    GpuArray_fix_flags(&right);
    fprintf(fd, "GpuArray of %s (code %d, %zu bytes) at offset %zu of %p\n  dimensions:",
            type ? type : "no type", a->typecode, GpuArray_ITEMSIZE(a), a->offset,
            a->data ? a->data->memory : NULL);
    for (unsigned axis = 0; axis < a->nd; axis++)
        fprintf(fd, " %zu", a->dimensions[axis]);
    fputs("\n  strides:", fd);
    for (unsigned axis = 0; axis < a->nd; axis++)
        fprintf(fd, " %zd", a->strides[axis]);
    fputs("\n  flags:", fd);
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (a->flags & flags[i].bit)
            fprintf(fd, " %s%s", flags[i].name, right.flags & flags[i].bit ? "" : " (wrongly)");
    fputc('\n', fd);
}

static gpa_status print_elements(FILE *fd, gpa_array *x)
{
    char kind = gpa_dtype_kind(gpa_dtype_of(x));
    gpa_auto gpa_context *cpu = gpa_context_open("cpu");
    gpa_auto gpa_array *near = gpa_to_device(x, cpu);
    gpa_auto gpa_array *wide = gpa_astype(near, kind == 'f' ? GPA_FLOAT64 : GPA_INT64);
    void *values;
    size_t offset;

    gpa_status status = gpa_export_memory(wide, &values, &offset);
    for (int64_t i = 0; status == GPA_OK && i < gpa_size(wide); i++) {
        const void *value = (char *)values + offset + i * sizeof(int64_t);
        fprintf(fd, "[%" PRId64 "] = ", i);
        if (kind == 'f')
            fprintf(fd, "%f\n", *(const double *)value);
        else if (kind == 'u')
            fprintf(fd, "%" PRIu64 "\n", *(const uint64_t *)value);
        else
            fprintf(fd, "%" PRId64 "\n", *(const int64_t *)value);
    }
    return status;
}

int GpuArray_fdump(FILE *fd, const GpuArray *a)
{
    gpa_auto gpa_array *x = NULL;

    int err = gpi_ga_check_dense(__func__, a);
    if (err != GA_NO_ERROR)
        return err;
    gpa_dtype dtype = gpi_ga_dtype(a->typecode);
    if (!gpi_ga_is_plain(dtype) && dtype != GPA_FLOAT16)
        return gpi_ga_fail(a->data->ctx, GA_UNSUPPORTED_ERROR,
                           "%s: type code %d is not that of a real number", __func__, a->typecode);
    err =
        gpi_ga_vector(__func__, a->data, dtype, a->offset, gpi_ga_count(a->nd, a->dimensions), &x);
    return err ? err : gpi_ga_check(a->data->ctx, __func__, print_elements(fd, x));
}
