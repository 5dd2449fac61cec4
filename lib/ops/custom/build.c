#include "config.h"

#include "ops/custom/build.h"

#include "codegen/preamble.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The rest of a message is kept for the user's lines. */
#define LOG_BYTES (GPI_MESSAGE_MAX * 5 / 8)
#define LINE_BYTES 120
#define NAME_BYTES 128

/* Lines shown on each side of one that the log cites. */
#define CONTEXT_LINES 2

void gpi_write_custom_preamble(gpi_text *source, const gpa_kernel *kernel, gpi_dialect dialect,
                               bool wide)
{
    gpi_needs needs = {.wide = wide};

    for (int i = 0; i < kernel->is.count; i++) {
        gpa_dtype dtype = kernel->parameters[i].dtype;
        if (gpi_kind_of(dtype) == GPI_KIND_COMPLEX)
            needs.arithmetic[dtype] = needs.arithmetic[gpi_dtypes[dtype].part] = true;
    }
    /* A typedef or a function cannot be taken back, as a macro can. */
    gpi_text_puts(source,
                  "#define idx gpa_idx\n#define divide gpa_divide\n#define divisor gpa_divisor\n");
    gpi_write_preamble(source, dialect, &needs);
}

void gpi_write_section(gpi_text *source, const gpa_kernel *kernel, gpi_section section,
                       const char *closing)
{
    if (kernel->is.texts[section])
        gpi_text_printf(source, "#line 1 \"%s\"\n%s\n%s\n#line 1 \"generated\"\n",
                        gpi_section_names[section], kernel->is.texts[section], closing);
}

gpi_value_type gpi_value_type_of(gpa_dtype dtype)
{
    if (dtype == GPA_FLOAT16)
        return (gpi_value_type){"f32", "widen_f16", "narrow_f16"};
    if (dtype == GPA_BFLOAT16)
        return (gpi_value_type){"f32", "widen_bf16", "narrow_bf16"};
    return (gpi_value_type){dtype == GPA_BOOL ? "bool" : gpi_dtypes[dtype].type, "", ""};
}

/* Whether the log cites a line near `line`: NVRTC writes `body(12)`, and Clang `body:12:5`. */
static bool cites(const char *log, const char *name, long line)
{
    for (const char *found = log; (found = strstr(found, name));) {
        char *end;
        found += strlen(name);
        if (*found != '(' && *found != ':')
            continue;
        long cited = strtol(found + 1, &end, 10);
        if (end > found + 1 && cited >= line - CONTEXT_LINES && cited <= line + CONTEXT_LINES)
            return true;
    }
    return false;
}

/* A line, as #line directives name it. */
typedef struct place {
    char name[NAME_BYTES];
    long number;
} place;

/* Moves from the line at `text` to the next, and returns that. */
static const char *advance(place *at, const char *text)
{
    static const char directive[] = "#line ";

    at->number++;
    if (strncmp(text, directive, strlen(directive)) == 0) {
        char *end;
        at->number = strtol(text + strlen(directive), &end, 10) & INT32_MAX;
        if (strncmp(end, " \"", 2) == 0 && strcspn(end + 2, "\"\n") > 0)
            snprintf(at->name, sizeof at->name, "%.*s", (int)strcspn(end + 2, "\"\n"), end + 2);
    }
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

/* Numbers the lines of a section that are near those which the log cites, or all if it is NULL. */
static void list_section(gpi_text *listing, const char *name, const char *text, const char *log)
{
    place at = {.number = 1}, shown = {.name = ""};

    snprintf(at.name, sizeof at.name, "%s", name);
    for (; text && *text && listing->length < GPI_MESSAGE_MAX; text = advance(&at, text)) {
        size_t length = strcspn(text, "\n");
        if (log && !cites(log, at.name, at.number))
            continue;
        if (strcmp(shown.name, at.name) != 0)
            gpi_text_printf(listing, "\n%s:", at.name);
        else if (shown.number < at.number - 1)
            gpi_text_puts(listing, "\n  ...");
        gpi_text_printf(listing, "\n%5ld | %.*s%s", at.number,
                        length > LINE_BYTES ? LINE_BYTES : (int)length, text,
                        length > LINE_BYTES ? " ..." : "");
        shown = at;
    }
}

/* Writes the name and number that the #line directives of a source give to one of its lines. */
static void write_place(gpi_text *text, const char *source, long wanted)
{
    place at = {"generated", 1};

    for (long line = 1; line < wanted && *source; line++)
        source = advance(&at, source);
    gpi_text_printf(text, "%s:%ld", at.name, at.number);
}

/* The last error, from malloc. NVIDIA's OpenCL compiler ignores #line in its log, and cites the
 * lines of the whole program, so those are translated. */
static char *read_log(const gpi_program *program)
{
    static const char whole_program[] = "<kernel>:";
    const gpa_kernel *kernel = program->data;
    const char *rest = gpa_error_message(), *found;
    gpi_text source = {0}, log = {0};

    program->write(program, kernel->context->backend->dialect, &source);
    while (!source.failed && (found = strstr(rest, whole_program))) {
        char *end;
        gpi_text_append(&log, rest, (size_t)(found - rest));
        write_place(&log, source.data, strtol(found + strlen(whole_program), &end, 10));
        rest = end;
    }
    gpi_text_puts(&log, rest);
    free(source.data);
    return gpi_text_finish(&log);
}

gpa_status gpi_custom_explain(const gpi_program *program, gpa_status status)
{
    const gpa_kernel *kernel = program->data;
    gpi_text listing = {0};

    if (status == GPA_OK)
        return status;
    if (status != GPA_ERROR_COMPILE)
        return gpi_fail(status, "%s: %s", kernel->is.name, gpa_error_message());
    char *log = read_log(program);
    if (!log)
        return GPA_ERROR_MEMORY;

    size_t length = strnlen(log, LOG_BYTES);
    bool cut = log[length] != '\0';
    while (length > 0 && log[length - 1] == '\n')
        length--;
    log[length] = '\0';
    for (int all = 0; all < 2 && listing.length == 0; all++)
        for (int section = 0; section < GPI_SECTION_COUNT; section++)
            list_section(&listing, gpi_section_names[section], kernel->is.texts[section],
                         all ? NULL : log);
    gpi_fail(status, "%s: %s%s%s", kernel->is.name, log, cut ? " ..." : "",
             listing.data && !listing.failed ? listing.data : "");
    free(listing.data);
    free(log);
    return status;
}
