/* Element types, and NumPy 2's rules for mixing them. */
#ifndef GPUARRAY_DTYPE_H
#define GPUARRAY_DTYPE_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** In host memory a bool is one byte, 0 or 1; a 16-bit float is its bits in a uint16_t; and a
 *  complex number is its real part followed by its imaginary part. */
typedef enum gpa_dtype {
    GPA_NO_DTYPE = -1,
    GPA_BOOL = 0,
    GPA_INT8 = 1,
    GPA_INT16 = 2,
    GPA_INT32 = 3,
    GPA_INT64 = 4,
    GPA_UINT8 = 5,
    GPA_UINT16 = 6,
    GPA_UINT32 = 7,
    GPA_UINT64 = 8,
    GPA_FLOAT16 = 9,
    GPA_BFLOAT16 = 10,
    GPA_FLOAT32 = 11,
    GPA_FLOAT64 = 12,
    GPA_COMPLEX64 = 13,
    GPA_COMPLEX128 = 14
} gpa_dtype;

/** The dtypes of this version are the numbers from 0 up to, and without, this one. A later library
 *  may have more, so check a dtype before it indexes a table of this size. */
#define GPA_DTYPE_COUNT 15

/** NumPy's name for a dtype, such as "float32"; NULL if `dtype` is not one. */
GPA_API const char *gpa_dtype_name(gpa_dtype dtype);

/** The dtype with this name. Fails with GPA_NO_DTYPE. */
GPA_API gpa_dtype gpa_dtype_from_name(const char *name);

/** Bytes per element; 0 if `dtype` is not a dtype. */
GPA_API size_t gpa_dtype_size(gpa_dtype dtype);

/** NumPy's kind letter: 'b', 'i', 'u', 'f' or 'c'; 0 if `dtype` is not a dtype. */
GPA_API char gpa_dtype_kind(gpa_dtype dtype);

/** The smallest dtype that both cast to safely. bfloat16 promotes as float16 does, and the two
 *  together give float32. Fails with GPA_NO_DTYPE. */
GPA_API gpa_dtype gpa_promote_types(gpa_dtype a, gpa_dtype b);

/** Whether NumPy calls the cast from `from` to `to` safe. */
GPA_API bool gpa_can_cast(gpa_dtype from, gpa_dtype to);

/** The dtype to which arrays, weak scalars and dtypes promote together, whatever their order:
 *  `gpa_result_type(GPA_ARRAYS(a, b), 0, NULL)`. Fails with GPA_NO_DTYPE, as it does for none. */
GPA_API gpa_dtype gpa_result_type(int narrays, gpa_array *const *arrays, int ndtypes,
                                  const gpa_dtype *dtypes);

/** Bits of `kinds`. */
enum {
    GPA_KIND_BOOL = 1 << 0,
    GPA_KIND_SIGNED_INTEGER = 1 << 1,
    GPA_KIND_UNSIGNED_INTEGER = 1 << 2,
    GPA_KIND_REAL_FLOATING = 1 << 3,
    GPA_KIND_COMPLEX_FLOATING = 1 << 4,
    GPA_KIND_INTEGRAL = GPA_KIND_SIGNED_INTEGER | GPA_KIND_UNSIGNED_INTEGER,
    GPA_KIND_NUMERIC = GPA_KIND_INTEGRAL | GPA_KIND_REAL_FLOATING | GPA_KIND_COMPLEX_FLOATING
};

/** Whether `dtype` is a dtype of one of the kinds. */
GPA_API bool gpa_isdtype(gpa_dtype dtype, unsigned kinds);

/** NumPy's `finfo`. */
typedef struct gpa_float_info {
    gpa_dtype dtype; /**< The real dtype that the rest describes. */
    int bits;
    double eps; /**< The distance from 1 to the next larger number. */
    double min, max;
    double smallest_normal, smallest_subnormal;
} gpa_float_info;

/** The limits of a floating-point dtype, or of the parts of a complex one. Any other is
 *  GPA_ERROR_DTYPE. */
GPA_API gpa_status gpa_finfo(gpa_dtype dtype, gpa_float_info *info);

/** NumPy's `iinfo`. */
typedef struct gpa_integer_info {
    gpa_dtype dtype;
    int bits;
    int64_t min;
    uint64_t max;
} gpa_integer_info;

/** The limits of an integer dtype. Any other, bool included, is GPA_ERROR_DTYPE. */
GPA_API gpa_status gpa_iinfo(gpa_dtype dtype, gpa_integer_info *info);

GPA_END_DECLS

#endif
