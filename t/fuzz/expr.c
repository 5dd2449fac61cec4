/* The expression language, as an expression and as statements. */
#include "config.h"

#include "fuzz.h"

static void run(const char *text)
{
    gpa_auto gpa_array *i = gpa_arange_int(fuzz_context(), GPA_INT64, 0, 2, 1);
    gpa_auto gpa_array *x = gpa_eye(fuzz_context(), GPA_FLOAT32, 2, 2, 0);
    double k = 0.5;

    examine(GPA_EXPR(text, x, i, k));
    examine_outcome(GPA_EXEC(text, x, i, k) == GPA_OK);
    examine(gpa_retain(x));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run(as_text(data, size));
    end_input();
    return 0;
}
