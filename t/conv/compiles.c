/* Every kernel of convolution compiles. nvrtc.sh runs this on a stand-in driver, which runs no
 * kernel, so only statuses mean anything here. */
#include "config.h"

#include "reference.h"

static void every_kind_of_sliding_window_compiles(gpa_context *context)
{
    static const layer layers[] = {
        {1, 8, 8, {5}, {2}, {.groups = 1}, false},
        {1, 2, 2, {5}, {2}, {.groups = 2}, false},
        {1, 8, 8, {5}, {2}, {.stride = {1 << 30}}, false},
        {1, 2, 2, {5}, {2}, {.stride = {1 << 30}, .groups = 2}, false},
    };
    gpa_array *arrays[PARTS];

    for (int i = 0; i < (testing_in_full() ? 8 : 2); i++) {
        for (part p = 0; p < PARTS; p++)
            arrays[p] =
                array_of(context, &layers[i % 4], p, i < 4 ? GPA_FLOAT32 : GPA_FLOAT64, false);
        for (part p = 0; p < PARTS; p++)
            CHECK_THAT(run_pass(&layers[i % 4], p, arrays), "%s", gpa_error_message());
    }
}

static void first_layers_compile_for_tensor_cores(gpa_context *context)
{
    const layer l = {1, 3, 8, {8, 8}, {7, 7}, {.stride = {2, 2}, .padding = {3, 3}}, false};
    gpa_array *arrays[PARTS];

    for (int last = 0; last < 2; last++) {
        for (part p = 0; p < PARTS; p++)
            arrays[p] = array_of(context, &l, p, last ? GPA_FLOAT16 : GPA_BFLOAT16, last);
        for (part p = WEIGHT; p < PARTS; p++)
            CHECK_THAT(run_pass(&l, p, arrays), "%s", gpa_error_message());
    }
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(every_kind_of_sliding_window_compiles),
        TEST(first_layers_compile_for_tensor_cores),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
