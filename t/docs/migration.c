/* The sample of docs/migration.md, which needs the old API's headers. */
#include "config.h"

#include "t/harness.h"

#include <gpuarray/error.h>
#include <gpuarray/legacy.h>

static void an_old_array_passes_through_the_new_api(gpa_context *context)
{
    GpuArray input;

    if (!CHECK_INT(GpuArray_from_gpa(&input, VECTOR(context, GPA_FLOAT32, 5, 5)), GA_NO_ERROR))
        return;
#include "t/docs/samples/migration-1.inc"
    CHECK_VALUES(y, 1, 1);
    if (CHECK_INT(err, GA_NO_ERROR))
        GpuArray_clear(&result);
    GpuArray_clear(&input);
}

int main(int argc, char **argv)
{
    static const test tests[] = {TEST(an_old_array_passes_through_the_new_api)};
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
