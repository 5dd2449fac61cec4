/* The kernels of one evaluation are built before the first of them runs, and none in vain. */
#include "config.h"

#include "../harness.h"

#include <pthread.h>
#include <string.h>

typedef struct witness {
    pthread_t caller;
    int compiled, launched, cuts;
    bool late, elsewhere;
} witness;

static void overhear(void *user, gpa_log_level level, const char *message)
{
    witness *w = user;

    (void)level;
    w->elsewhere |= !pthread_equal(w->caller, pthread_self());
    if (strstr(message, "compiled in")) {
        w->compiled++;
        w->late |= w->launched > 0;
    } else if (strstr(message, "cut at")) {
        w->cuts++;
    } else if (strstr(message, "written:")) {
        w->launched++;
    }
}

/* A matrix in a context that has no kernel yet; NULL, after a skip, where nothing is compiled. */
static gpa_array *fresh_matrix(gpa_context *context)
{
    const gpa_device_info *device = gpa_context_device(context);

    if (strcmp(device->backend, "cpu") == 0) {
        skip("this device compiles nothing");
        return NULL;
    }
    return keep(gpa_from_host(keep(gpa_context_new(device->name, NULL)), GPA_FLOAT32,
                              GPA_SHAPE(2, 2), (float[]){1, 2, 3, 4}));
}

static void check_built_first(int kernels, int cuts, int count, gpa_array *const *arrays)
{
    witness w = {.caller = pthread_self()};

    CHECK_OK(gpa_cache_set_path(""));
    gpa_log_set_function(overhear, &w);
    gpa_log_level level = gpa_log_set_level(GPA_LOG_DEBUG);
    gpa_error_clear();
    CHECK_OK(gpa_evaluate(count, arrays));
    CHECK_INT(gpa_error_status(), GPA_OK);
    gpa_log_set_level(level);
    gpa_log_set_function(NULL, NULL);
    CHECK_OK(gpa_cache_set_path(NULL));

    CHECK_INT(w.compiled, kernels);
    CHECK_INT(w.launched, kernels);
    CHECK_INT(w.cuts, cuts);
    CHECK(!w.late);
    CHECK(!w.elsewhere);
}

static void independent_kernels_are_built_first(gpa_context *context)
{
    gpa_array *x = fresh_matrix(context);
    if (!x)
        return;
    gpa_array *a = EXPR("x * x", x), *b = EXPR("x[0] + 5", x), *c = EXPR("-x[1, 1]", x);

    check_built_first(3, 0, GPA_ARRAYS(a, b, c));
    CHECK_VALUES(a, 1, 4, 9, 16);
    CHECK_VALUES(b, 6, 7);
    CHECK_VALUES(c, -4);
}

static void kernels_on_both_sides_of_a_cut_are_built_first(gpa_context *context)
{
    gpa_array *x = fresh_matrix(context);
    if (!x)
        return;
    gpa_array *y = EXPR("y = x * x + 1; z = y - 2 * y.T; z * z.T", x);

    check_built_first(3, 2, GPA_ARRAYS(y));
    CHECK_VALUES(y, 4, 0, 0, 289);
}

static void values_stay_pending_when_memory_runs_out(gpa_context *context)
{
    gpa_array *x = fresh_matrix(context);
    if (!x)
        return;
    gpa_array *y = EXPR("y = x * x; y + y.T", x);

    CHECK_OK(gpa_context_set_memory_limit(gpa_context_of(x), 1));
    CHECK_FAILS(gpa_evaluate(GPA_ARRAYS(y)), GPA_ERROR_MEMORY, "");
    CHECK_OK(gpa_context_set_memory_limit(gpa_context_of(x), 0));
    CHECK_VALUES(y, 2, 13, 13, 32);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(independent_kernels_are_built_first),
        TEST(kernels_on_both_sides_of_a_cut_are_built_first),
        TEST(values_stay_pending_when_memory_runs_out),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
