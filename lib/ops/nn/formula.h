/* Writing this folder's formulas. Each function takes over its operands' references, so that calls
 * nest; ref() lends one that is needed again. All of it belongs inside a composite. */
#ifndef GPI_OPS_NN_FORMULA_H
#define GPI_OPS_NN_FORMULA_H

#include "array/defer.h"
#include "ops/elementwise.h"

static inline gpa_array *ref(gpa_array *x)
{
    return gpa_retain(x);
}

/* A new reference to `x`, which it does not take over, in the dtype that it is computed in. */
static inline gpa_array *widened(gpa_array *x)
{
    return x ? gpi_consume_cast(ref(x), gpi_dtypes[x->dtype].computed) : NULL;
}

static inline gpa_array *plus(gpa_array *a, gpa_array *b)
{
    return gpi_consume(GPI_OP_add, a, b);
}

static inline gpa_array *minus(gpa_array *a, gpa_array *b)
{
    return gpi_consume(GPI_OP_subtract, a, b);
}

static inline gpa_array *times(gpa_array *a, gpa_array *b)
{
    return gpi_consume(GPI_OP_multiply, a, b);
}

static inline gpa_array *over(gpa_array *a, gpa_array *b)
{
    return gpi_consume(GPI_OP_divide, a, b);
}

static inline gpa_array *scaled(gpa_array *x, double factor)
{
    return factor == 1 ? x : times(x, gpa_float(factor));
}

static inline gpa_array *shifted(gpa_array *x, double term)
{
    return plus(x, gpa_float(term));
}

/* These two leave `x` as it is without a `factor` or `term`, which they do not take over. */
static inline gpa_array *times_optional(gpa_array *x, gpa_array *factor)
{
    return factor ? times(x, ref(factor)) : x;
}

static inline gpa_array *plus_optional(gpa_array *x, gpa_array *term)
{
    return term ? plus(x, ref(term)) : x;
}

#define APPLY(function, x) gpi_consume_unary(GPI_OP_##function, x)

static inline gpa_array *either(gpa_array *condition, gpa_array *a, gpa_array *b)
{
    gpa_array *result = gpa_where(condition, a, b);

    gpa_release(condition);
    gpa_release(a);
    gpa_release(b);
    return result;
}

static inline gpa_array *inverse_root(gpa_array *variance, double epsilon)
{
    return APPLY(reciprocal, APPLY(sqrt, shifted(variance, epsilon)));
}

/* The sum over the axes in `mask`, in the dtype that `x` is computed in. */
static inline gpa_array *sum_over(gpa_array *x, uint32_t mask, bool keepdims)
{
    gpa_dtype wide = x ? gpi_dtypes[x->dtype].computed : GPA_NO_DTYPE;
    gpa_array *sum = gpi_reduce(GPI_REDUCE_SUM, x, mask, keepdims, wide, wide);

    gpa_release(x);
    return sum;
}

/* The mask of axes `first` to `end` - 1. */
static inline uint32_t axes_between(int first, int end)
{
    return (uint32_t)(((uint64_t)1 << end) - ((uint64_t)1 << first));
}

#endif
