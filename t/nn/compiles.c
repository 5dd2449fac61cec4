/* Every form of the window's kernel compiles. nvrtc.sh runs this on a stand-in driver, which runs
 * no kernel, so only statuses mean anything here. */
#include "config.h"

#include "common.h"

#define CHECK_BUILDS(call) CHECK_THAT(keep(call), "%s: %s", #call, gpa_error_message())

static void build_each_kind(gpa_array *x)
{
    const gpa_pool_window w = {2, GPA_POOL_EXCLUDE_PADDING, .size = {3, 3}, {1, 1}, {1, 1}};
    gpa_auto gpa_array *choices = NULL;

    CHECK_BUILDS(gpa_max_pool(x, &w, &choices));
    CHECK_BUILDS(gpa_max_pool_backward(x, choices, gpa_ndim(x), gpa_shape(x), &w));
    CHECK_BUILDS(gpa_avg_pool_backward(x, gpa_ndim(x), gpa_shape(x), &w));
    CHECK_BUILDS(gpa_rescale(x, GPA_SHAPE(16, 16), NULL, GPA_RESCALE_LINEAR));
    CHECK_BUILDS(gpa_rescale_backward(x, GPA_SHAPE(4, 4), NULL, GPA_RESCALE_PERFORATED));
    CHECK_BUILDS(gpa_local_response_norm(x, 5, 1, 1, 1));
}

static void windows_compile(gpa_context *context)
{
    static const gpa_dtype dtypes[] = {GPA_BFLOAT16, GPA_FLOAT32, GPA_FLOAT16, GPA_FLOAT64};

    for (int i = 0; i < (testing_in_full() ? 2 * COUNT(dtypes) : 2); i++) {
        gpa_array *x = keep(gpa_empty(context, dtypes[i % COUNT(dtypes)], GPA_SHAPE(2, 8, 8, 8)));
        build_each_kind(
            (i + i / COUNT(dtypes)) % 2 ? x : KEEP(gpa_permute_dims(x, GPA_AXES(0, 3, 1, 2))));
    }
}

/* So long a stride needs 64-bit positions. */
static void wide_positions_compile(gpa_context *context)
{
    gpa_array *x = keep(gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(2, 8)));

    CHECK_BUILDS(gpa_avg_pool(x, &(gpa_pool_window){1, .size = {2}, {INT32_MAX}}));
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(windows_compile),
        TEST(wide_positions_compile),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
