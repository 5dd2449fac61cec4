/* TAP output, and the loop over devices. */
#include "config.h"

#include "harness.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Later failures of one test are counted, but not described. */
#define FAILURES_SHOWN 20

static struct {
    pthread_mutex_t lock;
    int checks, failures;
    const char *skipped;
    void **kept;
    size_t nkept, capacity;
} current = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int reported;

typedef struct suite {
    const test *tests;
    size_t count;
    int nnames;
    char **names;
} suite;

bool testing_in_full(void)
{
    const char *full = getenv("GPUARRAY_TEST_FULL");
    return full && strcmp(full, "1") == 0;
}

void skip(const char *reason)
{
    current.skipped = reason;
}

bool needs_float64(const gpa_context *context)
{
    if (!has_float64(context))
        skip("the device has no float64");
    return has_float64(context);
}

/* Every line is marked as a comment, so that nothing in the text can be read as a result. */
static void comment(const char *prefix, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static void comment(const char *prefix, const char *format, va_list arguments)
{
    char *text;

    if (vasprintf(&text, format, arguments) < 0)
        abort();
    flockfile(stdout);
    printf("# %s", prefix);
    for (const char *c = text; *c; c++)
        *c == '\n' ? fputs("\n# ", stdout) : putchar(*c);
    putchar('\n');
    funlockfile(stdout);
    free(text);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    comment("", format, arguments);
    va_end(arguments);
}

bool check_that(const char *file, int line, bool held, const char *format, ...)
{
    pthread_mutex_lock(&current.lock);
    current.checks++;
    bool shown = !held && ++current.failures <= FAILURES_SHOWN;
    pthread_mutex_unlock(&current.lock);

    if (shown) {
        char place[512];
        va_list arguments;
        snprintf(place, sizeof place, "%s:%d: ", file, line);
        va_start(arguments, format);
        comment(place, format, arguments);
        va_end(arguments);
    }
    return held;
}

void *keep(void *handle)
{
    pthread_mutex_lock(&current.lock);
    if (current.nkept == current.capacity) {
        current.capacity = 2 * current.capacity + 64;
        void **grown = realloc(current.kept, current.capacity * sizeof *grown);
        if (!grown)
            abort();
        current.kept = grown;
    }
    current.kept[current.nkept++] = handle;
    pthread_mutex_unlock(&current.lock);
    return handle;
}

static bool is_selected(const suite *s, const char *name)
{
    for (int i = 0; i < s->nnames; i++)
        if (strcmp(s->names[i], name) == 0)
            return true;
    return s->nnames == 0;
}

static bool is_left_out(const char *name)
{
    const char *list = getenv("GPUARRAY_TEST_SKIP");

    for (const char *at = list; at && (at = strstr(at, name)); at++) {
        const char *end = at + strlen(name);
        if ((at == list || at[-1] == ' ') && (*end == ' ' || *end == '\0'))
            return true;
    }
    return false;
}

static void run_test(const test *t, gpa_context *context)
{
    int64_t before = gpa_context_stat(context, GPA_STAT_BYTES_IN_USE);

    current.checks = current.failures = 0;
    current.skipped = NULL;
    gpa_error_clear();
    gpa_context_set_fusion(context, true);
    gpa_context_set_memory_limit(context, 0);
    if (is_left_out(t->name))
        skip("GPUARRAY_TEST_SKIP names it");
    else
        t->run(context);

    if (current.checks == 0 && !current.skipped)
        CHECK_THAT(false, "the test checked nothing");
    while (current.nkept > 0)
        gpa_release(current.kept[--current.nkept]);
    int64_t leaked = gpa_context_stat(context, GPA_STAT_BYTES_IN_USE) - before;
    CHECK_THAT(leaked == 0, "the test left %lld bytes in use", (long long)leaked);

    bool skipped = current.skipped && current.failures == 0;
    printf("%s %d - %s: %s%s%s\n", current.failures ? "not ok" : "ok", ++reported,
           gpa_context_device(context)->name, t->name, skipped ? " # SKIP " : "",
           skipped ? current.skipped : "");
}

static void run_on(const suite *s, const char *device)
{
    gpa_auto gpa_context *context = gpa_context_open(device);

    if (!context) {
        note("%s", gpa_error_message());
        printf("not ok %d - %s opens\n", ++reported, device);
        return;
    }
    for (size_t i = 0; i < s->count; i++)
        if (is_selected(s, s->tests[i].name))
            run_test(&s->tests[i], context);
}

static void run_on_backend(const suite *s, const char *backend)
{
    const gpa_device_info *device;
    bool found = false;

    for (int i = 0; (device = gpa_device_at(i)); i++) {
        if (strcmp(device->backend, backend) == 0) {
            run_on(s, device->name);
            found = true;
        }
    }
    if (!found)
        printf("ok %d - %s # SKIP no device; `gpuarray info` says why\n", ++reported, backend);
}

static int run_suite(const suite *s, const char *devices)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (devices && *devices) {
        char *list = strdup(devices), *rest = NULL;
        for (char *name = strtok_r(list, " ,", &rest); name; name = strtok_r(NULL, " ,", &rest))
            run_on(s, name);
        free(list);
    } else {
        run_on_backend(s, "cpu");
        run_on_backend(s, "opencl");
        run_on_backend(s, "cuda");
    }
    if (reported == 0)
        printf("not ok %d - no test has that name\n", ++reported);
    printf("1..%d\n", reported);
    free(current.kept);
    return 0;
}

int run_on_each_device(const test *tests, size_t count, int argc, char **argv)
{
    return run_suite(&(suite){tests, count, argc - 1, argv + 1}, getenv("GPUARRAY_TEST_DEVICES"));
}

int run_once(const test *tests, size_t count, int argc, char **argv)
{
    return run_suite(&(suite){tests, count, argc - 1, argv + 1}, "cpu");
}
