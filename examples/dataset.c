#include "dataset.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Labels above this are more likely measurements or identifiers than classes. */
#define MAX_LABEL 9999

/* Without test files, one sample in this many is held out. */
#define HOLD_OUT 5

static bool library_failed(void)
{
    return complain("%s", gpa_error_message());
}

/* Whether `condition`, an expression of `x`, is true everywhere. If not, it complains. */
static bool require(const char *condition, gpa_array *x, const char *path, const char *complaint)
{
    gpa_auto gpa_array *each = GPA_EXPR(condition, x);
    gpa_auto gpa_array *all = gpa_all(each, GPA_ALL_AXES, 0);
    int64_t holds;

    if (gpa_item_int(all, &holds) != GPA_OK)
        return library_failed();
    return holds || complain("%s: %s", path, complaint);
}

static bool read_features(gpa_context *host, const char *path, samples *set)
{
    gpa_auto gpa_array *x = gpa_load(host, path);

    if (!x)
        return library_failed();
    if (gpa_ndim(x) == 0 || gpa_size(x) == 0 || gpa_dtype_kind(gpa_dtype_of(x)) == 'c')
        return complain("%s: features must be real, with at least one axis and one value", path);
    set->ndim = gpa_ndim(x);
    memcpy(set->shape, gpa_shape(x), (size_t)set->ndim * sizeof *set->shape);
    set->x = GPA_EXPR("x.reshape(x.shape[0], -1).astype(float32)", x);
    return require("isfinite(x)", set->x, path, "some features are NaN or infinite");
}

static bool read_labels(gpa_context *host, const char *path, samples *set)
{
    gpa_auto gpa_array *y = gpa_load(host, path);

    if (!y)
        return library_failed();
    if (gpa_ndim(y) != 1 || gpa_dtype_kind(gpa_dtype_of(y)) == 'c')
        return complain("%s: labels must be real, with one axis", path);
    if (gpa_size(y) != gpa_dim(set->x, 0))
        return complain("%s: there are %" PRId64 " labels for %" PRId64 " samples", path,
                        gpa_size(y), gpa_dim(set->x, 0));
    set->y = gpa_astype(y, GPA_INT32);
    return require("(x >= 0) & (x == x.astype(int32))", y, path,
                   "labels must be whole numbers from 0");
}

static bool read_samples(gpa_context *host, const char *features, const char *labels, samples *set,
                         int64_t *classes)
{
    if (!read_features(host, features, set) || !read_labels(host, labels, set))
        return false;

    gpa_auto gpa_array *top = gpa_max(set->y, GPA_ALL_AXES, 0);
    int64_t label;
    if (gpa_item_int(top, &label) != GPA_OK)
        return library_failed();
    if (label > MAX_LABEL)
        return complain("%s: label %" PRId64 " is above %d", labels, label, MAX_LABEL);
    *classes = label + 1;
    return true;
}

/* Shuffles the rows of a host array by the swaps in `picks`, so that two arrays can move alike. */
static bool shuffle_rows(gpa_array **array, const uint64_t *picks)
{
    gpa_array *x = *array;
    size_t rows = (size_t)gpa_dim(x, 0);
    size_t bytes = (size_t)gpa_size(x) * gpa_dtype_size(gpa_dtype_of(x)), width = bytes / rows;
    char *data = malloc(bytes);

    if (!data)
        return complain("out of memory");
    bool done = gpa_to_host(x, data, bytes) == GPA_OK;
    for (size_t i = 1; done && i < rows; i++) {
        char *a = data + i * width, *b = data + picks[i] % (i + 1) * width;

        for (size_t k = 0; k < width; k++) {
            char byte = a[k];

            a[k] = b[k];
            b[k] = byte;
        }
    }
    done = done && gpa_replace(array, gpa_from_host(gpa_context_of(x), gpa_dtype_of(x), gpa_ndim(x),
                                                    gpa_shape(x), data));
    free(data);
    return done || library_failed();
}

static bool shuffle(samples *set, uint64_t seed)
{
    int64_t count = gpa_size(set->y);
    gpa_auto gpa_rng *rng = gpa_rng_new(gpa_context_of(set->y), seed, 1);
    gpa_auto gpa_array *bits = gpa_random_bits(rng, GPA_UINT64, GPA_SHAPE(count));
    uint64_t *picks = malloc((size_t)count * sizeof *picks);

    if (!picks)
        return complain("out of memory");
    bool done =
        (gpa_to_host(bits, picks, (size_t)count * sizeof *picks) == GPA_OK || library_failed()) &&
        shuffle_rows(&set->x, picks) && shuffle_rows(&set->y, picks);
    free(picks);
    return done;
}

static bool hold_out(dataset *data, const char *path)
{
    samples *train = &data->train;
    int64_t n = gpa_size(train->y) / HOLD_OUT;

    if (n == 0)
        return complain("%s: it takes at least %d samples to hold some out", path, HOLD_OUT);
    data->test = *train;
    data->test.x = GPA_EXPR("x[:n]", train->x, n);
    data->test.y = GPA_EXPR("y[:n]", train->y, n);
    gpa_replace(&train->x, GPA_EXPR("x[n:]", train->x, n));
    gpa_replace(&train->y, GPA_EXPR("y[n:]", train->y, n));
    return true;
}

static bool read_test_files(gpa_context *host, const options *o, dataset *data)
{
    int64_t classes = 0;

    if (!read_samples(host, o->test_features, o->test_labels, &data->test, &classes))
        return false;
    if (gpa_dim(data->test.x, 1) != gpa_dim(data->train.x, 1))
        return complain("%s: samples have %" PRId64 " features, but those of %s have %" PRId64,
                        o->test_features, gpa_dim(data->test.x, 1), o->features,
                        gpa_dim(data->train.x, 1));
    if (classes > data->classes)
        return complain("%s: label %" PRId64 " is above all those of %s", o->test_labels,
                        classes - 1, o->labels);
    return true;
}

/* Moves the samples to the device, and there centres each feature and divides it by its range. Only
 * the training samples decide by how much. */
static bool upload_and_scale(gpa_context *context, dataset *data)
{
    samples *train = &data->train, *test = &data->test;

    gpa_replace(&train->x, gpa_to_device(train->x, context));
    gpa_replace(&train->y, gpa_to_device(train->y, context));
    gpa_replace(&test->x, gpa_to_device(test->x, context));
    gpa_replace(&test->y, gpa_to_device(test->y, context));

    gpa_auto gpa_array *centre = GPA_EXPR("mean(x, axis=0)", train->x);
    gpa_auto gpa_array *range =
        GPA_EXPR("r = max(x, axis=0) - min(x, axis=0); where(r > 0, r, 1)", train->x);
    gpa_replace(&train->x, GPA_EXPR("(x - centre) / range", train->x, centre, range));
    gpa_replace(&test->x, GPA_EXPR("(x - centre) / range", test->x, centre, range));
    return gpa_evaluate(GPA_ARRAYS(train->x, train->y, test->x, test->y)) == GPA_OK ||
           library_failed();
}

bool load_dataset(gpa_context *context, const options *o, dataset *data)
{
    gpa_auto gpa_context *host = gpa_context_open("cpu");

    *data = (dataset){0};
    if (read_samples(host, o->features, o->labels, &data->train, &data->classes) &&
        shuffle(&data->train, o->seed) &&
        (o->test_features ? read_test_files(host, o, data) : hold_out(data, o->features)) &&
        upload_and_scale(context, data))
        return true;
    free_dataset(data);
    return false;
}

void free_dataset(dataset *data)
{
    gpa_release(data->train.x);
    gpa_release(data->train.y);
    gpa_release(data->test.x);
    gpa_release(data->test.y);
}
