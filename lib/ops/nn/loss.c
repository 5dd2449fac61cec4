/* Cross-entropy and one-hot codes. */
#include "config.h"

#include "array/shape.h"
#include "array/view.h"
#include "core/arith.h"
#include "ops/nn/common.h"
#include "ops/nn/formula.h"

#include <inttypes.h>

typedef struct loss {
    const char *operation;
    gpa_array *logits, *target, *weight;
    int64_t ignored;
    double smoothing;
    gpa_loss_reduction reduction;
    /* Filled in by check_loss(). */
    int axis;
    bool labelled;
    gpi_geometry samples; /* Only its shape: that of the logits without the classes. */
} loss;

/* Takes over int64 labels. The check of an index counts negative ones from the end, so they are
 * moved out of its reach; see GPI_CLASS_AXIS. */
static gpa_array *checked_labels(const char *operation, gpa_array *labels, int64_t classes)
{
    gpa_array *negative = gpi_consume(GPI_OP_less, ref(labels), gpa_int(0));
    gpa_auto gpa_array *indices = either(negative, minus(ref(labels), gpa_int(classes)), labels);

    return gpi_check_indices((gpi_index_site){operation, GPI_CLASS_AXIS}, indices, classes);
}

static gpa_array *as_int64(gpa_array *labels)
{
    return gpi_consume_cast(ref(labels), GPA_INT64);
}

gpa_array *gpa_one_hot(gpa_array *labels, int64_t classes, gpa_dtype dtype)
{
    gpi_geometry geometry;

    if (gpi_check_array("one_hot", labels))
        return NULL;
    if (gpi_kind_of(labels->dtype) != GPI_KIND_INTEGER)
        return GPI_FAIL_NULL(GPA_ERROR_DTYPE, "one_hot: labels must be integers, not %s",
                             gpi_dtypes[labels->dtype].name);
    if (classes < 1 || labels->ndim == GPA_MAX_DIMS)
        return GPI_FAIL_NULL(classes < 1 ? GPA_ERROR_VALUE : GPA_ERROR_SHAPE,
                             "one_hot: cannot add an axis of %" PRId64 " classes to shape %s",
                             classes, gpi_format_shape(labels->ndim, labels->shape).text);
    gpa_context *context = gpi_context_of(labels);
    gpi_geometry_of(&geometry, labels);
    geometry.shape[geometry.ndim++] = classes;
    if (gpi_check_new("one_hot", context, dtype, geometry.ndim, geometry.shape))
        return NULL;

    gpi_composite_begin();
    gpa_auto gpa_array *checked = checked_labels("one_hot", as_int64(labels), classes);
    gpa_array *hot = gpi_consume(GPI_OP_equal, gpa_expand_dims(checked, -1),
                                 gpi_positions(context, 1, &classes, 0, 1));
    return gpi_composite_result(gpi_consume_cast(hot, dtype));
}

static gpa_status check_loss(loss *l, gpa_array *const *weight)
{
    const char *operation = l->operation;
    gpa_array *x = l->logits;

    if (gpi_check_floats(operation, x, 1) || gpi_check_array(operation, l->target))
        return gpa_error_status();
    l->axis = x->ndim > 1;
    l->labelled = gpi_kind_of(l->target->dtype) == GPI_KIND_INTEGER;
    for (int axis = 0; axis < x->ndim; axis++)
        if (axis != l->axis)
            l->samples.shape[l->samples.ndim++] = x->shape[axis];
    if (x->shape[l->axis] == 0)
        return gpi_fail(GPA_ERROR_SHAPE, "%s: shape %s has no classes", operation,
                        gpi_format_shape(x->ndim, x->shape).text);
    if ((unsigned)l->reduction > GPA_LOSS_EACH)
        return gpi_fail(GPA_ERROR_VALUE, "%s: %d is not a reduction", operation, (int)l->reduction);
    if (gpi_check_parameter(operation, "weight", weight, x, l->axis, 1, &l->weight) ||
        gpi_check_fraction(operation, "smoothing", l->smoothing))
        return gpa_error_status();
    if (l->labelled)
        return gpi_check_partner(operation, "labels", l->target, x, l->target->dtype,
                                 l->samples.ndim, l->samples.shape);
    if (l->ignored != GPA_NONE)
        return gpi_fail(GPA_ERROR_VALUE, "%s: label %" PRId64 " cannot be ignored in %s targets",
                        operation, l->ignored, gpi_dtypes[l->target->dtype].name);
    return gpi_check_partner(operation, "probabilities", l->target, x, x->dtype, x->ndim, x->shape);
}

static gpa_dtype wide_dtype(const loss *l)
{
    return gpi_dtypes[l->logits->dtype].computed;
}

static gpa_array *is_counted(const loss *l)
{
    return gpi_consume(GPI_OP_not_equal, as_int64(l->target), gpa_int(l->ignored));
}

/* Takes over `values`, and makes those of ignored samples 0, even NaNs. With `spread`, they have
 * the classes' axis too. */
static gpa_array *unless_ignored(const loss *l, gpa_array *values, bool spread)
{
    if (l->ignored == GPA_NONE)
        return values;
    gpa_auto gpa_array *counted = is_counted(l);
    return either(spread ? gpa_expand_dims(counted, l->axis) : ref(counted), values, gpa_int(0));
}

static gpa_array *labels_of(const loss *l)
{
    return checked_labels(l->operation, unless_ignored(l, as_int64(l->target), false),
                          l->logits->shape[l->axis]);
}

/* Whether each class is its sample's label. */
static gpa_array *is_label(const loss *l)
{
    gpa_auto gpa_array *labels = labels_of(l);
    gpa_auto gpa_array *classes =
        gpi_positions(gpi_context_of(l->logits), 1, &l->logits->shape[l->axis], 0, 1);

    return gpi_consume(GPI_OP_equal, gpa_expand_dims(labels, l->axis),
                       gpi_along(classes, l->logits, l->axis));
}

/* What each class's log-probability is worth to its sample. */
static gpa_array *stakes_of(const loss *l)
{
    gpa_array *stakes =
        l->labelled ? gpi_consume_cast(is_label(l), wide_dtype(l)) : widened(l->target);

    if (l->smoothing > 0)
        stakes = shifted(scaled(stakes, 1 - l->smoothing),
                         l->smoothing / (double)l->logits->shape[l->axis]);
    return l->weight ? times(stakes, gpi_along(l->weight, l->logits, l->axis)) : stakes;
}

/* The divisor of a mean. */
static gpa_array *total_weight(const loss *l)
{
    uint32_t all = axes_between(0, l->samples.ndim);

    if (l->labelled && l->weight) {
        gpa_auto gpa_array *labels = labels_of(l);
        gpa_auto gpa_array *weights = gpa_take(l->weight, labels, 0);
        return sum_over(unless_ignored(l, widened(weights), false), all, false);
    }
    if (l->ignored != GPA_NONE)
        return sum_over(gpi_consume_cast(is_counted(l), wide_dtype(l)), all, false);
    return gpa_float((double)gpi_product(l->samples.ndim, l->samples.shape));
}

gpa_array *gpa_cross_entropy(gpa_array *logits, gpa_array *target, gpa_array *const *weight,
                             int64_t ignored, double smoothing, gpa_loss_reduction reduction)
{
    loss l = {"cross_entropy", logits, target, .ignored = ignored, smoothing, reduction};

    if (check_loss(&l, weight))
        return NULL;
    gpi_composite_begin();
    gpa_array *stakes = stakes_of(&l), *terms = times(gpi_log_softmax(logits, l.axis), ref(stakes));
    /* A class that is masked by a logit of -inf must not spoil the label's term. */
    if (l.labelled && smoothing == 0)
        terms = either(ref(stakes), terms, gpa_float(0));
    gpa_release(stakes);

    gpa_array *losses =
        unless_ignored(&l, minus(gpa_float(0), sum_over(terms, 1u << l.axis, false)), false);
    if (reduction != GPA_LOSS_EACH)
        losses = sum_over(losses, axes_between(0, l.samples.ndim), false);
    if (reduction == GPA_LOSS_MEAN)
        losses = over(losses, total_weight(&l));
    return gpi_composite_result(gpi_consume_cast(losses, logits->dtype));
}

static gpa_status check_loss_gradient(const loss *l, gpa_array *grad)
{
    if (grad && gpa_is_weak(grad) && gpi_kind_of(grad->dtype) != GPI_KIND_COMPLEX)
        return GPA_OK;
    return gpi_check_partner(l->operation, "gradient", grad, l->logits, l->logits->dtype,
                             l->reduction == GPA_LOSS_EACH ? l->samples.ndim : 0, l->samples.shape);
}

gpa_array *gpa_cross_entropy_backward(gpa_array *grad, gpa_array *logits, gpa_array *target,
                                      gpa_array *const *weight, int64_t ignored, double smoothing,
                                      gpa_loss_reduction reduction)
{
    loss l = {"cross_entropy_backward", logits, target, .ignored = ignored, smoothing, reduction};

    if (check_loss(&l, weight) || check_loss_gradient(&l, grad))
        return NULL;
    gpi_composite_begin();
    gpa_array *stakes = stakes_of(&l), *expected = gpi_softmax(logits, l.axis);
    if (!l.labelled || l.weight)
        expected = times(expected, sum_over(ref(stakes), 1u << l.axis, true));

    gpa_array *slopes =
        times(minus(expected, stakes), grad->ndim > 0 ? gpa_expand_dims(grad, l.axis) : ref(grad));
    if (reduction == GPA_LOSS_MEAN)
        slopes = over(slopes, total_weight(&l));
    return gpi_result_like(unless_ignored(&l, slopes, true), logits);
}
