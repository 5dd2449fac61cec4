/* Every reduction on every dtype. */
#include "support/coverage.h"
#include "support/reducing.h"

static void every_reduction_takes_every_dtype(gpa_context *context)
{
    for (reducer kind = 0; kind < REDUCER_COUNT; kind++) {
        for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
            /* Rows, columns or the whole: "cpu" does each, and other devices one of them. */
            for (unsigned axes = 1; axes <= 3; axes++)
                if (is_cpu(context) ||
                    (axes == 1 + (kind + dtype) % 3 && sampled(context, kind * 15 + dtype, 16, 1)))
                    try_reduction(context, (reduction){.kind = kind, .axes = axes}, dtype,
                                  ROW_MAJOR, GPA_SHAPE(37, 75));
        }
    }
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(every_reduction_takes_every_dtype),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
