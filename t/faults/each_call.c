/* Fails each call of a kind in turn, in a program of each area. */
#include "config.h"

#include "fault.h"
#include "programs.h"

#include "t/text/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_RESULTS 256

static const float elements[SIDE * SIDE] = {9, 1, 2, 0, 3, 8, 1, 1, 0, 2, 7, 3, 1, 0, 2, 6};

typedef struct outcome {
    int64_t size;
    float values[MOST_RESULTS];
} outcome;

static gpa_status read_outcome(gpa_array *x, outcome *o)
{
    gpa_auto gpa_array *single = gpa_astype(x, GPA_FLOAT32);

    o->size = single ? gpa_size(single) : 0;
    if (o->size > MOST_RESULTS)
        abort();
    return gpa_to_host(single, o->values, (size_t)o->size * sizeof *o->values);
}

static bool are_same(const outcome *a, const outcome *b)
{
    bool same = a->size == b->size;

    for (int64_t i = 0; same && i < a->size; i++)
        same = a->values[i] == b->values[i];
    return same;
}

static bool reads_as(gpa_array *x, const outcome *expected)
{
    outcome found;
    return read_outcome(x, &found) == GPA_OK && are_same(&found, expected);
}

/* What a program starts from. Its matrix is still pending, as is another reader of the input. */
typedef struct stage {
    gpa_context *context;
    gpa_array *input, *x, *bystander;
} stage;

static stage set_up(const char *device)
{
    stage s = {.context = faulty_context(device)};

    s.input = gpa_from_host(s.context, GPA_FLOAT32, GPA_SHAPE(SIDE, SIDE), elements);
    s.x = gpa_abs(s.input);
    s.bystander = gpa_floor(s.x);
    return s;
}

static bool is_intact(const stage *s)
{
    outcome expected = {.size = (int64_t)SIDE * SIDE};

    memcpy(expected.values, elements, sizeof elements);
    return reads_as(s->input, &expected) && reads_as(s->x, &expected) &&
           reads_as(s->bystander, &expected);
}

static void take_down(stage *s)
{
    release_temporaries();
    gpa_release(s->bystander);
    gpa_release(s->x);
    gpa_release(s->input);
    gpa_release(s->context);
}

/* The thread that introduces ranks can fail too, which they see as the failure of a peer. */
static bool names_the_fault(const program *p, gpa_status status)
{
    return status == GPA_ERROR_MEMORY || (p->has_peers && status == GPA_ERROR_PEER) ||
           strstr(gpa_error_message(), INJECTED) ||
           (status == GPA_ERROR_IO && strstr(gpa_error_message(), "No space left"));
}

typedef struct holdings {
    int blocks, objects, files, descriptors;
} holdings;

/* A driver opens descriptors when it pleases, so they count only on the CPU. */
static holdings count_holdings(const char *device)
{
    return (holdings){libc_blocks_held(), device_objects_held, count_files("."),
                      strcmp(device, "cpu") == 0 ? count_files("/proc/self/fd") : 0};
}

/* That thread may still be clearing up, so with peers this waits up to two seconds. */
static bool holds_as_before(const char *device, const program *p, holdings before)
{
    for (int tries = p->has_peers ? 2000 : 1; tries > 0; tries--, usleep(1000)) {
        holdings now = count_holdings(device);
        if (now.blocks == before.blocks && now.objects == before.objects &&
            now.files == before.files && now.descriptors == before.descriptors)
            return true;
    }
    return false;
}

#define HOLDS(condition)                                                                           \
    CHECK_THAT(condition, "%s, call %d: not %s; the last error: %s", p->name, position,            \
               #condition, gpa_error_message())

/* Returns whether the program made as many calls as `position`. A fault may cost only time. */
static bool try_fault(const char *device, const program *p, const outcome *expected, const fault *f,
                      int position)
{
    holdings before = count_holdings(device);
    stage s = set_up(device);
    outcome found;

    gpa_error_clear();
    fault_arm(f, position);
    gpa_array *result = p->run(s.context, s.x);
    gpa_status status = read_outcome(result, &found);
    bool struck = fault_struck();
    HOLDS(status == GPA_OK ? are_same(&found, expected) : struck && names_the_fault(p, status));

    if (f->lasts && struck && f->calls == ANY_DEVICE_CALL) {
        HOLDS(read_outcome(s.bystander, &found) != GPA_OK);
        HOLDS(gpa_synchronize(s.context) != GPA_OK);
    } else {
        fault_disarm();
        HOLDS(!result || reads_as(result, expected));
        release_temporaries();
        HOLDS(is_intact(&s));
        HOLDS(reads_as(p->run(s.context, s.x), expected));
    }
    take_down(&s);
    fault_disarm();
    HOLDS(holds_as_before(device, p, before));
    return struck;
}

/* It also sets up what lasts as long as the process. It is false if the device lacks a module. */
static bool rehearse(const char *device, const program *p, outcome *expected)
{
    holdings before = count_holdings(device);
    stage s = set_up(device);
    gpa_status status = read_outcome(p->run(s.context, s.x), expected);

    if (status == GPA_ERROR_UNSUPPORTED)
        note("%s is left out: %s", p->name, gpa_error_message());
    else
        CHECK_THAT(status == GPA_OK && is_intact(&s), "%s: %s", p->name, gpa_error_message());
    take_down(&s);
    if (p->has_peers) /* Only the wait matters: what lasts may have grown. */
        holds_as_before(device, p, before);
    return status == GPA_OK;
}

static void try_everywhere(gpa_context *context, fault f)
{
    const gpa_device_info *info = gpa_context_device(context);
    int count = is_cpu(context) || testing_in_full() ? nprograms : FEW_PROGRAMS, trials = 0;

    if (!libc_watch()) {
        skip("the library is not a shared one");
        return;
    }
    for (const program *p = programs; p < programs + count; p++) {
        outcome expected;
        if ((p->not_on && strcmp(p->not_on, info->backend) == 0) ||
            !rehearse(info->name, p, &expected))
            continue;
        libc_watch();
        for (int position = 1; try_fault(info->name, p, &expected, &f, position); position++)
            trials++;
    }
    note("%d calls failed in turn", trials);
    CHECK(trials > 0);
}

static bool compiles(gpa_context *context)
{
    if (is_cpu(context))
        skip("the CPU compiles and launches nothing");
    return !is_cpu(context);
}

static void each_host_allocation_may_fail(gpa_context *context)
{
    try_everywhere(context, (fault){HOST_MEMORY, false});
}

static void the_host_may_stay_out_of_memory(gpa_context *context)
{
    try_everywhere(context, (fault){HOST_MEMORY, true});
}

/* After one failure the pool would trim itself and succeed. */
static void each_device_allocation_may_fail(gpa_context *context)
{
    try_everywhere(context, (fault){DEVICE_MEMORY, true});
}

static void each_compilation_may_fail(gpa_context *context)
{
    if (compiles(context))
        try_everywhere(context, (fault){COMPILATION, true});
}

static void each_launch_may_fail(gpa_context *context)
{
    if (compiles(context))
        try_everywhere(context, (fault){LAUNCH, false});
}

static void each_transfer_and_wait_may_fail(gpa_context *context)
{
    try_everywhere(context, (fault){TRANSFER, false});
}

static void each_file_write_may_fail(gpa_context *context)
{
    try_everywhere(context, (fault){FILE_WRITE, false});
}

static void a_lost_device_gives_errors_from_then_on(gpa_context *context)
{
    try_everywhere(context, (fault){ANY_DEVICE_CALL, true});
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(each_host_allocation_may_fail),
        TEST(the_host_may_stay_out_of_memory),
        TEST(each_device_allocation_may_fail),
        TEST(each_compilation_may_fail),
        TEST(each_launch_may_fail),
        TEST(each_transfer_and_wait_may_fail),
        TEST(each_file_write_may_fail),
        TEST(a_lost_device_gives_errors_from_then_on),
    };

    setenv("GPUARRAY_COMM_INTERFACE", "lo", 1);
    enter_scratch_folder();
    if (gpa_cache_set_path("cache") != GPA_OK)
        abort();
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
