/* Build errors and the caches. Nothing here looks at a kernel's result, so building_nvrtc.sh runs
 * it on the stand-in driver too. */
#include "config.h"

#include "common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gpa_kernel *unary(gpa_context *context, const char *statement, const char *preamble)
{
    return gpa_elementwise_kernel(
        context, "unary", GPA_PARAMETERS(GPA_IN("x", GPA_FLOAT32), GPA_OUT("y", GPA_FLOAT32)),
        statement, preamble, 0);
}

/* The last error cites this line of a section in the compiler's own words, and shows it. */
static void check_cites(gpa_context *context, const char *section, int line, const char *text)
{
    char place[64], shown[256];

    snprintf(place, sizeof place, is_cuda(context) ? "%s(%d)" : "%s:%d:", section, line);
    snprintf(shown, sizeof shown, "\n%5d | %s", line, text);
    CHECK_THAT(strstr(gpa_error_message(), place) && strstr(gpa_error_message(), shown),
               "no %s in:\n%s", place, gpa_error_message());
}

static void an_error_cites_the_users_own_line(gpa_context *context)
{
    static const gpa_reduction text = {"f32", "value = 0", "value = x", "\nvalue += x",
                                       "y = value"};

    if (!has_compiler(context))
        return;
    CHECK_FAILS(unary(context, "f32 t = x;\ny = t + missing;", "\n\n\n"), GPA_ERROR_COMPILE,
                "unary: ");
    check_cites(context, "statement", 2, "y = t + missing;");
    note("%s", gpa_error_message());
    CHECK_FAILS(unary(context, "y = f(x)", "\n\nFN f32 f(f32 x) { return z; }"), GPA_ERROR_COMPILE,
                "preamble:");
    check_cites(context, "preamble", 3, "FN f32 f(f32 x) { return z; }");
    CHECK_FAILS(
        gpa_reduction_kernel(context, "total",
                             GPA_PARAMETERS(GPA_IN("x", GPA_FLOAT32), GPA_OUT("y", GPA_FLOAT32)),
                             &text, NULL, 0),
        GPA_ERROR_COMPILE, "total: ");
    check_cites(context, "combine", 2, "value += x");
    CHECK_FAILS(gpa_whole_kernel(context, "poke", GPA_PARAMETERS(GPA_IN("x", GPA_INT8)),
                                 "x[0] = 1;", NULL, 0),
                GPA_ERROR_COMPILE, "poke: ");
    check_cites(context, "body", 1, "x[0] = 1;");
}

static void a_long_source_shows_only_the_lines_at_fault(gpa_context *context)
{
    char source[20000] = "", *end = source;

    if (!has_compiler(context))
        return;
    for (int line = 1; line <= 700; line++)
        end += snprintf(end, 28, line >= 600 ? "nonsense%d here;\n" : "/* line %d */\n", line);
    CHECK_FAILS(gpa_native_kernel(context, "absent", 0, NULL, source, 0), GPA_ERROR_COMPILE,
                "  598 | /* line 598 */");
    check_cites(context, "source", 600, "nonsense600 here;");
    CHECK(!strstr(gpa_error_message(), "line 597"));
}

/* An #error puts such a citation in any compiler's log. The library adds one line before the
 * source. */
static void lines_of_the_whole_program_become_the_users(gpa_context *context)
{
    if (is_cpu(context) || is_cuda(context)) {
        skip("only an OpenCL compiler cites them");
        return;
    }
    CHECK_FAILS(gpa_native_kernel(
                    context, "absent", 0, NULL,
                    "\n\n#line 40 \"mine.h\"\n\n#error at <kernel>:3:1 and <kernel>:6:2\n", 0),
                GPA_ERROR_COMPILE, "at source:2:1 and mine.h:41:2");
}

static void a_native_entry_must_exist_and_match(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    const char *source = native_source(context);
    CHECK_FAILS(gpa_native_kernel(context, "absent", 0, NULL, source, 0), GPA_ERROR_COMPILE,
                is_cuda(context) ? "\"absent\" is undefined" : "function named absent");
    CHECK_FAILS(gpa_native_kernel(context, "sums", GPA_PARAMETERS(GPA_IN("x", GPA_INT32)), source,
                                  GPA_KERNEL_ANY_SIZES),
                GPA_ERROR_COMPILE, "parameters differ in number");

    /* OpenCL says nothing of a parameter's size until it is passed. */
    const gpa_parameter wider[] = {GPA_IN("x", GPA_INT32), GPA_OUT("y", GPA_INT32),
                                   GPA_SCALAR("n", GPA_INT64)};
    gpa_array *x = VECTOR(context, GPA_INT32, 1);
    gpa_kernel *kernel =
        keep(gpa_native_kernel(context, "sums", 3, wider, source, GPA_KERNEL_ANY_SIZES));
    CHECK_THAT(kernel, "%s", gpa_error_message());
    if (is_cuda(context))
        CHECK_FAILS(gpa_native_kernel(context, "sums", 3, wider, source, 0), GPA_ERROR_COMPILE,
                    "in number or size");
    else
        CHECK_FAILS(gpa_kernel_launch(kernel, &(gpa_grid){1, {1}, {1}, 4, 0},
                                      GPA_ARRAYS(x, x, keep(gpa_int(1)))),
                    GPA_ERROR_VALUE, "parameter 2 has another type");
}

static void the_same_text_is_built_once_for_a_context(gpa_context *context)
{
    char statement[] = "y = x + 1";

    if (!has_compiler(context))
        return;
    int64_t before = kernels_built(context);
    gpa_release(unary(context, statement, NULL));
    gpa_kernel *kernel = keep(unary(context, statement, NULL));
    CHECK_INT(kernels_built(context), before + 1);
    statement[8] = '2';
    keep(unary(context, statement, NULL));
    CHECK_INT(kernels_built(context), before + 2);

    /* Another layout is built later, from the kernel's own copy of the text. */
    statement[8] = '@';
    CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(keep(gpa_float(1)), COUNTING(context, 2)), NULL));
    CHECK_INT(kernels_built(context), before + 3);
}

static void another_context_loads_from_the_disk_cache(gpa_context *context)
{
    char *folder = NULL;
    bool kept = gpa_cache_path(&folder) == GPA_OK && folder &&
                !strstr(gpa_context_device(context)->driver, "Portable Computing Language");

    free(folder);
    if (!kept || is_cpu(context)) {
        skip("the device's kernels are not kept on disk");
        return;
    }
    gpa_context *other = keep(gpa_context_new(gpa_context_device(context)->name, NULL));
    CHECK(axpy(context) && native_sums(context) && axpy(other) && native_sums(other));
    CHECK_INT(gpa_context_stat(other, GPA_STAT_KERNELS_LOADED), 2);
    CHECK_INT(gpa_context_stat(other, GPA_STAT_KERNELS_COMPILED), 0);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(an_error_cites_the_users_own_line),
        TEST(a_long_source_shows_only_the_lines_at_fault),
        TEST(lines_of_the_whole_program_become_the_users),
        TEST(a_native_entry_must_exist_and_match),
        TEST(the_same_text_is_built_once_for_a_context),
        TEST(another_context_loads_from_the_disk_cache),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
