/* exit_early DEVICE: starts a kernel, and exits without waiting. */
#include <gpuarray.h>

#include <stdio.h>

/* They are never released, and a leak checker can still reach them here. */
gpa_context *context;
gpa_array *x, *y;

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: exit_early DEVICE\n", stderr);
        return 2;
    }
    context = gpa_context_open(argv[1]);
    x = gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(16));
    y = gpa_exp(x);
    if (gpa_evaluate(GPA_ARRAYS(y)) != GPA_OK) {
        fprintf(stderr, "%s\n", gpa_error_message());
        return 1;
    }
    return 0;
}
