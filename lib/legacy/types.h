/* Type codes, as the gpa_ API knows them. */
#ifndef GPI_LEGACY_TYPES_H
#define GPI_LEGACY_TYPES_H

#include <gpuarray/legacy.h>

/* GPA_NO_DTYPE if it has none. */
gpa_dtype gpi_ga_dtype(int typecode);

/* -1 if it has none. */
int gpi_ga_typecode(gpa_dtype dtype);

/* The widest unsigned dtype whose size divides `bytes`. */
gpa_dtype gpi_ga_word(size_t bytes);

/* A new weak scalar with the value of a real `dtype`, not float16, that lies at `address`. */
gpa_array *gpi_ga_scalar(gpa_dtype dtype, const void *address);

/* Whether gpi_ga_scalar() takes it. */
static inline bool gpi_ga_is_plain(gpa_dtype dtype)
{
    return dtype == GPA_BOOL || dtype == GPA_FLOAT32 || dtype == GPA_FLOAT64 ||
           gpa_isdtype(dtype, GPA_KIND_INTEGRAL);
}

#endif
