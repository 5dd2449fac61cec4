/* planted MISTAKE: runs a kernel on CUDA that has a mistake for compute-sanitizer to find. The pool
 * would hide the first two. */
#include <gpuarray.h>

#include <stdio.h>
#include <string.h>

enum {
    LENGTH = 60
};

static const struct {
    const char *name, *body;
    bool written;
} mistakes[] = {
    {"overrun", "x[LOCAL_INDEX(0) + 1] = 1;", true},
    {"unwritten", "x[LOCAL_INDEX(0)] += 1;", false},
    {"race",
     "LOCAL_ARRAY f32 tile[64];\n"
     "tile[LOCAL_INDEX(0)] = x[LOCAL_INDEX(0)];\n"
     "x[LOCAL_INDEX(0)] = tile[GROUP_SIZE(0) - 1 - LOCAL_INDEX(0)];",
     true},
};

static gpa_status run(const char *body, bool written)
{
    static const float zeros[LENGTH];
    gpa_auto gpa_context *context = gpa_context_open("cuda");
    gpa_auto gpa_kernel *kernel = gpa_whole_kernel(
        context, "planted", GPA_PARAMETERS(GPA_INOUT("x", GPA_FLOAT32)), body, NULL, 0);
    gpa_auto gpa_array *x = gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(LENGTH), zeros);
    gpa_grid grid = {.ndim = 1, .groups = {1}, .group_size = {LENGTH}};

    if (!written) {
        gpa_release(x);
        x = gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(LENGTH));
    }
    gpa_status status = gpa_kernel_launch(kernel, &grid, GPA_ARRAYS(x));
    return status == GPA_OK ? gpa_synchronize(context) : status;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof mistakes / sizeof *mistakes; i++) {
        if (strcmp(argv[1], mistakes[i].name) != 0)
            continue;
        if (run(mistakes[i].body, mistakes[i].written) == GPA_OK)
            return 0;
        fprintf(stderr, "%s\n", gpa_error_message());
        return 1;
    }
    fputs("usage: planted overrun|unwritten|race\n", stderr);
    return 2;
}
