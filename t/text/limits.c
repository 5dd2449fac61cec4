/* Input far past a limit is refused at once: here, with 1 GiB of memory and a second of CPU time.
 */
#include "config.h"

#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define LONG_TEXT (64 << 20)
#define LARGE_FILE ((off_t)3 << 30)

static char *repeated(char c, size_t count)
{
    static char text[LONG_TEXT + 1];

    text[count] = '\0';
    return memset(text, c, count);
}

static bool is_refusal(const void *handle, gpa_status status)
{
    if (handle || gpa_error_status() != status)
        note("not refused as it should be: %s", handle ? "accepted" : gpa_error_message());
    return !handle && gpa_error_status() == status;
}

static bool refuses_texts(gpa_context *context)
{
    gpa_array *x = gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(2));

    return is_refusal(GPA_EXPR(repeated('x', LONG_TEXT), x), GPA_ERROR_SYNTAX) &&
           is_refusal(GPA_EXPR(repeated('(', GPA_EXPR_MAX_LENGTH), x), GPA_ERROR_SYNTAX) &&
           is_refusal(GPA_EXPR(repeated('-', GPA_EXPR_MAX_LENGTH), x), GPA_ERROR_SYNTAX) &&
           is_refusal(gpa_einsum(repeated('i', LONG_TEXT), 1, &x), GPA_ERROR_SYNTAX) &&
           is_refusal(gpa_context_open(repeated('0', LONG_TEXT)), GPA_ERROR_VALUE);
}

/* The rest of the file is a hole. */
static const char *sparse_file(const void *start, size_t bytes, const void *end, size_t end_bytes)
{
    write_file("large", start, bytes);
    FILE *file = truncate("large", LARGE_FILE) == 0 ? fopen("large", "ae") : NULL;
    if (!file || fwrite(end, 1, end_bytes, file) != end_bytes || fclose(file) != 0)
        exit(CANNOT_TEST);
    return "large";
}

static bool refuses_files(gpa_context *context)
{
    static const char long_header[] = "\x93NUMPY\2\0\0\0\0\x80{";
    static const char large_array[] =
        "\x93NUMPY\1\0\x3a\0{'descr':'<f8','fortran_order':False,'shape':(999999999,)}";
    /* The end of an archive whose directory takes 2 GiB, from the 2^30th byte on. */
    static const char large_directory[] = "PK\5\6\0\0\0\0\1\0\1\0\0\0\0\x80\0\0\0\x40\0\0";

    return is_refusal(gpa_load(context, sparse_file(long_header, sizeof long_header, "", 0)),
                      GPA_ERROR_FORMAT) &&
           is_refusal(gpa_load(context, sparse_file(large_array, sizeof large_array, "", 0)),
                      GPA_ERROR_FORMAT) &&
           is_refusal(
               gpa_npz_open(sparse_file("PK", 2, large_directory, sizeof large_directory - 1)),
               GPA_ERROR_FORMAT);
}

static bool (*refuses)(gpa_context *context);

static int run_capped(gpa_context *context)
{
    if (setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 30, 1 << 30}) != 0 ||
        setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1}) != 0)
        return CANNOT_TEST;
    return !refuses(context);
}

static void check_capped(gpa_context *context, bool (*body)(gpa_context *context))
{
    enter_scratch_folder();
    refuses = body;
    int status = in_child(run_capped, context);
    if (status == CANNOT_TEST)
        skip("there is no way to set the limits, or to make a sparse file");
    else
        CHECK_INT(status, 0);
}

static void texts_past_a_limit_are_refused_cheaply(gpa_context *context)
{
    check_capped(context, refuses_texts);
}

static void files_past_a_limit_are_refused_cheaply(gpa_context *context)
{
    check_capped(context, refuses_files);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(texts_past_a_limit_are_refused_cheaply),
        TEST(files_past_a_limit_are_refused_cheaply),
    };
    return RUN_ONCE(tests, argc, argv);
}
