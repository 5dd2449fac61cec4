/* The subscripts of einsum, for one to three operands. */
#include "config.h"

#include "fuzz.h"

static void run(const char *subscripts)
{
    gpa_auto gpa_array *cube = gpa_ones(fuzz_context(), GPA_INT32, GPA_SHAPE(2, 2, 2));
    gpa_auto gpa_array *matrix = gpa_ones(fuzz_context(), GPA_FLOAT32, GPA_SHAPE(2, 3));
    gpa_auto gpa_array *vector = gpa_ones(fuzz_context(), GPA_FLOAT32, GPA_SHAPE(1));
    gpa_array *operands[] = {cube, matrix, vector};

    for (int count = 1; count <= 3; count++)
        examine(gpa_einsum(subscripts, count, operands));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run(as_text(data, size));
    end_input();
    return 0;
}
