/* A profile as a table, and as a trace in Chrome's format. */
#include "config.h"

#include "core/error.h"
#include "core/text.h"
#include "io/output.h"
#include "profile/record.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A trace is written in pieces of about this size. */
#define PIECE_BYTES 65536

static const char *const kinds[] = {[GPA_ACTIVITY_FUSED] = "fused",
                                    [GPA_ACTIVITY_KERNEL] = "kernel",
                                    [GPA_ACTIVITY_VENDOR] = "vendor",
                                    [GPA_ACTIVITY_TRANSFER] = "transfer",
                                    [GPA_ACTIVITY_COMPILE] = "compile"};

typedef struct decimal {
    char text[32];
} decimal;

/* printf() would write the locale's decimal point, which JSON does not allow. */
static decimal fixed(double value, int digits)
{
    long long scale = llround(pow(10, digits)), units = llround(fabs(value) * (double)scale);
    decimal d;

    snprintf(d.text, sizeof d.text, "%s%lld.%0*lld", value < 0 ? "-" : "", units / scale, digits,
             units % scale);
    return d;
}

static decimal bandwidth(uint64_t bytes, double seconds, const char *if_none)
{
    decimal d;

    if (bytes > 0 && seconds > 0)
        return fixed(1e-9 * (double)bytes / seconds, 1);
    snprintf(d.text, sizeof d.text, "%s", if_none);
    return d;
}

char *gpa_profile_table(const gpa_profile *profile)
{
    gpi_text table = {0};
    double total = 0;

    if (gpi_record_check_stopped("profile_table", profile) != GPA_OK)
        return NULL;
    for (int64_t i = 0; i < profile->nrows; i++)
        total += profile->rows[i]->row.seconds;

    gpi_text_puts(&table,
                  " share   total ms   calls    each us     GB/s  device     kind      name");
    for (int64_t i = 0; i < profile->nrows; i++) {
        const gpa_profile_row *row = &profile->rows[i]->row;
        gpi_text_printf(&table, "\n%5s%% %10s %7" PRId64 " %10s %8s  %-10s %-9s %s",
                        fixed(total > 0 ? 100 * row->seconds / total : 0, 1).text,
                        fixed(1e3 * row->seconds, 3).text, row->calls,
                        fixed(1e6 * row->seconds / (double)row->calls, 1).text,
                        bandwidth(row->bytes, row->seconds, "-").text, row->device,
                        kinds[row->kind], row->name);
    }
    if (profile->lost > 0)
        gpi_text_printf(&table, "\n%" PRId64 " more calls could not be timed", profile->lost);
    return gpi_text_finish(&table);
}

/* Names are ASCII, but for whatever a custom kernel was called. */
static void put_string(gpi_text *text, const char *string)
{
    gpi_text_puts(text, "\"");
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            gpi_text_printf(text, "\\u%04x", *c);
        else
            gpi_text_append(text, (const char *)c, 1);
    }
    gpi_text_puts(text, "\"");
}

static void put_event(gpi_text *text, long process, const gpi_trace_event *event, bool new_track)
{
    const gpa_profile_row *row = event->row;

    if (new_track)
        gpi_text_printf(text,
                        ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%ld,\"tid\":%d,"
                        "\"args\":{\"name\":\"%s%s\"}}",
                        process, event->track,
                        row->kind == GPA_ACTIVITY_COMPILE ? "compiling for " : "", row->device);
    gpi_text_puts(text, ",\n{\"ph\":\"X\",\"name\":");
    put_string(text, row->name);
    gpi_text_printf(text,
                    ",\"cat\":\"%s\",\"pid\":%ld,\"tid\":%d,\"ts\":%s,\"dur\":%s,"
                    "\"args\":{\"bytes\":%" PRIu64 ",\"GB/s\":%s}}",
                    kinds[row->kind], process, event->track, fixed(1e6 * event->start, 3).text,
                    fixed(1e6 * event->seconds, 3).text, event->bytes,
                    bandwidth(event->bytes, event->seconds, "0").text);
}

static bool write_piece(int fd, gpi_text *text)
{
    size_t length = text->length;

    if (text->failed)
        errno = ENOMEM;
    text->length = 0;
    return !text->failed && gpi_write_fully(fd, text->data, length);
}

static bool write_trace(int fd, const gpa_profile *profile, gpi_text *text)
{
    int64_t calls = profile->lost;

    for (int64_t i = 0; i < profile->nrows; i++)
        calls += profile->rows[i]->row.calls;
    gpi_text_printf(text,
                    "{\"otherData\":{\"calls_left_out\":%" PRId64 "},\"traceEvents\":[\n"
                    "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%ld,"
                    "\"args\":{\"name\":\"gpuarray\"}}",
                    calls - profile->nevents, (long)profile->process);
    for (int64_t i = 0; i < profile->nevents; i++) {
        const gpi_trace_event *event = &profile->events[i];
        put_event(text, profile->process, event, i == 0 || event[-1].track != event->track);
        if (text->length >= PIECE_BYTES && !write_piece(fd, text))
            return false;
    }
    gpi_text_puts(text, "\n]}\n");
    return write_piece(fd, text);
}

gpa_status gpa_profile_save(const gpa_profile *profile, const char *path)
{
    gpi_output output;
    gpi_text text = {0};

    if (gpi_record_check_stopped("profile_save", profile) != GPA_OK)
        return gpa_error_status();
    if (!path)
        return gpi_fail(GPA_ERROR_VALUE, "profile_save: the path is NULL");
    gpa_status status = gpi_output_open(&output, path) &&
                                gpi_output_close(&output, write_trace(output.fd, profile, &text))
                            ? GPA_OK
                            : gpi_fail(errno == ENOMEM ? GPA_ERROR_MEMORY : GPA_ERROR_IO,
                                       "profile_save: cannot write %s: %s", path, strerror(errno));
    free(text.data);
    return status;
}
