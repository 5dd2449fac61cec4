/* Every kernel of ordering compiles. nvrtc.sh runs this on a stand-in driver, which runs no kernel,
 * so only statuses mean anything here. */
#include "config.h"

#include "common.h"

#include <stdlib.h>

#define SAMPLE (1 << GPA_INT8 | 1 << GPA_FLOAT32 | 1 << GPA_COMPLEX128)

#define CHECK_BUILDS(call) CHECK_THAT(keep(call), "%s: %s", #call, gpa_error_message())

static void scans_sorts_and_searches_compile(gpa_context *context)
{
    for (int dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        if (!testing_in_full() && !(SAMPLE >> dtype & 1))
            continue;
        gpa_array *x = keep(gpa_empty(context, (gpa_dtype)dtype, GPA_SHAPE(2, 5000)));
        for (int axis = 0; axis < 2; axis++) {
            CHECK_BUILDS(gpa_cumulative_sum(x, axis, GPA_NO_DTYPE, 0));
            CHECK_BUILDS(gpa_cumulative_prod(x, axis, GPA_NO_DTYPE, 0));
            CHECK_BUILDS(gpa_sort(x, axis, 0));
            if (dtype != GPA_COMPLEX128)
                CHECK_BUILDS(gpa_argsort(x, axis, 0));
        }
        CHECK_BUILDS(gpa_searchsorted(EXPR("x[0]", x), x, GPA_SIDE_LEFT, NULL));
    }
}

/* The stand-in counts nothing, so the count of flags is what the pool's last buffer held. */
static void leave_a_count(gpa_context *context, int64_t count)
{
    gpa_release(gpa_from_host(context, GPA_INT64, GPA_SHAPE(1), &count));
}

static void compaction_compiles(gpa_context *context)
{
    gpa_array *mask = keep(gpa_empty(context, GPA_BOOL, GPA_SHAPE(8)));

    for (int dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        gpa_array *x = keep(gpa_empty(context, (gpa_dtype)dtype, GPA_SHAPE(8)));
        leave_a_count(context, 1);
        CHECK_SHAPE(keep(gpa_getitem(x, GPA_INDEX(GPA_PICK(mask)))), 1);
    }
    leave_a_count(context, 1);
    CHECK_SHAPE(keep(gpa_flatnonzero(mask)), 1);
}

/* NVRTC is apt to loop for ever on a quotient's remainder; see kernels/integer.h. */
static void coordinates_compile(gpa_context *context)
{
    gpa_array *mask = keep(gpa_empty(context, GPA_BOOL, GPA_SHAPE(2, 2, 2))), *indices[3];

    leave_a_count(context, 4);
    if (!CHECK_OK(gpa_nonzero(mask, 3, indices)))
        return;
    for (int axis = 0; axis < 3; axis++) {
        CHECK_SHAPE(keep(indices[axis]), 4);
        CHECK_OK(gpa_evaluate(1, &indices[axis]));
    }
}

static void counts_compile(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_INT32, 0);

    for (int bins = 1; bins <= 10000; bins *= 10000) {
        leave_a_count(context, 1);
        CHECK_BUILDS(gpa_bincount(x, NULL, bins));
    }
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(scans_sorts_and_searches_compile),
        TEST(compaction_compiles),
        TEST(coordinates_compile),
        TEST(counts_compile),
    };
    unsetenv("GPUARRAY_POOL");
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
