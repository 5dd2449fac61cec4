/* Events, and order between streams. */
#include "t/interop/support.h"

#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static void elapsed_time_agrees_with_the_hosts_clock(gpa_context *context)
{
    double before = now(), seconds = 0, backwards = 0;
    gpa_event *start = keep(gpa_event_record(context, 0));

    CHECK_OK(gpa_event_synchronize(start));
    usleep(50000);
    gpa_event *end = keep(gpa_event_record(context, 0));
    CHECK_OK(gpa_event_elapsed(start, end, &seconds));
    double at_most = now() - before;

    /* Two clocks need not tick at exactly one rate. */
    CHECK_THAT(seconds > 0.049 && seconds < 1.02 * at_most, "%g s, of %g", seconds, at_most);
    CHECK_OK(gpa_event_elapsed(end, start, &backwards));
    CHECK_THAT(backwards < -0.049, "backwards it is %g s", backwards);
    CHECK((gpa_event_native(end) == NULL) == is_cpu(context));
}

static void elapsed_time_is_the_devices_not_the_callers(gpa_context *context)
{
    double seconds = 0;
    gpa_event *start = keep(gpa_event_record(context, 0));

    CHECK_OK(gpa_event_synchronize(start));
    gate *g = close_gate(context, BRIEFLY);
    bool held = gate_is_closed(g);
    CHECK_OK(gpa_event_elapsed(start, keep(gpa_event_record(context, 0)), &seconds));
    CHECK_THAT(!held || seconds > 0.98e-3 * BRIEFLY, "%g s", seconds);
    open_gate(g);
}

static void only_a_timed_event_starts_pending_arrays(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2);
    gpa_array *sum = keep(gpa_add(x, x));
    int64_t launched = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);

    CHECK(keep(gpa_event_record(context, GPA_EVENT_ORDER_ONLY)) != NULL);
    CHECK_INT(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED), launched);
    CHECK(keep(gpa_event_record(context, 0)) != NULL);
    CHECK_INT(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED), launched + 1);
    CHECK_VALUES(sum, 2, 4);
}

static void an_event_is_reached_only_after_the_work_before_it(gpa_context *context)
{
    for (unsigned flags = 0; flags <= GPA_EVENT_ORDER_ONLY; flags++) {
        bool reached = true;
        CHECK_OK(gpa_event_synchronize(keep(gpa_event_record(context, flags))));

        gate *g = close_gate(context, UNTIL_OPENED);
        gpa_event *event = keep(gpa_event_record(context, flags));
        CHECK_OK(gpa_event_query(event, &reached));
        CHECK(gate_has_held(g));
        CHECK(!(reached && gate_is_closed(g)));
        open_gate(g);
        CHECK_OK(gpa_event_synchronize(event));
        CHECK_OK(gpa_event_query(event, &reached));
        CHECK(reached);
    }
}

typedef gpa_status orderer(gpa_context *first, gpa_context *then);

/* A write is held up on one stream, and another reads the same memory. */
static void check_orders(gpa_context *context, orderer *order)
{
    gpa_context *reader = sibling_of(context);
    gpa_array *x = INTS(context, 0, 0), *fresh = PINNED_INTS(context, 7, 8);
    gpa_array *seen = PINNED_INTS(context, 0, 0), *alias = alias_of(x, reader, 0);

    gate *g = close_gate(context, UNTIL_OPENED);
    CHECK_OK(gpa_copy_async(x, fresh));
    CHECK_OK(order(context, reader));
    CHECK_OK(gpa_copy_async(seen, alias));
    CHECK(gate_has_held(g));
    usleep(20000); /* Time for a reader that does not wait to go wrong. */
    open_gate(g);
    CHECK_OK(gpa_synchronize(reader));
    CHECK_VALUES(seen, 7, 8);
}

static gpa_status by_event(gpa_context *first, gpa_context *then)
{
    gpa_auto gpa_event *event = gpa_event_record(first, GPA_EVENT_ORDER_ONLY);
    return gpa_context_wait_event(then, event);
}

static gpa_status by_waiting_for_a_stream(gpa_context *first, gpa_context *then)
{
    return gpa_context_wait_stream(then, gpa_context_stream(first));
}

static gpa_status by_making_a_stream_wait(gpa_context *first, gpa_context *then)
{
    return gpa_stream_wait_context(gpa_context_stream(then), first);
}

static void one_stream_waits_for_another_while_the_host_goes_on(gpa_context *context)
{
    check_orders(context, by_event);
    check_orders(context, by_waiting_for_a_stream);
    check_orders(context, by_making_a_stream_wait);
}

static void the_host_waits_for_an_event_of_another_back_end(gpa_context *context)
{
    gpa_context *host = keep(gpa_context_open("cpu"));
    gate *g = close_gate(context, BRIEFLY);

    CHECK_OK(by_event(context, host));
    CHECK(!gate_is_closed(g));
    open_gate(g);
    CHECK_OK(by_event(host, context));
}

static void an_event_outlives_its_context(gpa_context *context)
{
    gpa_context *own = gpa_context_new(gpa_context_device(context)->name, NULL);
    gpa_event *start = keep(gpa_event_record(own, 0));
    double seconds = -1;

    gpa_release(own);
    CHECK_OK(gpa_event_synchronize(start));
    CHECK_OK(gpa_event_elapsed(start, keep(gpa_event_record(context, 0)), &seconds));
    CHECK(seconds >= 0);
}

static void bad_arguments_are_named(gpa_context *context)
{
    gpa_event *timed = keep(gpa_event_record(context, 0));
    gpa_event *untimed = keep(gpa_event_record(context, GPA_EVENT_ORDER_ONLY));
    gpa_event *on_host = keep(gpa_event_record(keep(gpa_context_open("cpu")), 0));
    double seconds;

    CHECK_FAILS(gpa_event_record(NULL, 0), GPA_ERROR_VALUE, "event_record");
    CHECK_FAILS(gpa_event_record(context, 6), GPA_ERROR_VALUE, "flags 0x6");
    CHECK_FAILS(gpa_event_query(timed, NULL), GPA_ERROR_VALUE, "event_query");
    CHECK_FAILS(gpa_event_synchronize(NULL), GPA_ERROR_VALUE, "event_synchronize");
    CHECK_FAILS(gpa_event_elapsed(timed, untimed, &seconds), GPA_ERROR_VALUE, "ORDER_ONLY");
    CHECK_FAILS(gpa_context_wait_event(context, NULL), GPA_ERROR_VALUE, "context_wait_event");
    CHECK_FAILS(gpa_stream_wait_context(NULL, NULL), GPA_ERROR_VALUE, "stream_wait_context");
    if (is_cpu(context))
        CHECK_FAILS(gpa_context_wait_stream(context, &seconds), GPA_ERROR_VALUE, "no streams");
    else
        CHECK_FAILS(gpa_event_elapsed(timed, on_host, &seconds), GPA_ERROR_VALUE, "no clock");
    if (is_opencl(context))
        CHECK_FAILS(gpa_context_wait_stream(context, NULL), GPA_ERROR_VALUE, "queue is NULL");
    else
        CHECK_OK(gpa_context_wait_stream(context, NULL));
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(elapsed_time_agrees_with_the_hosts_clock),
        TEST(elapsed_time_is_the_devices_not_the_callers),
        TEST(only_a_timed_event_starts_pending_arrays),
        TEST(an_event_is_reached_only_after_the_work_before_it),
        TEST(one_stream_waits_for_another_while_the_host_goes_on),
        TEST(the_host_waits_for_an_event_of_another_back_end),
        TEST(an_event_outlives_its_context),
        TEST(bad_arguments_are_named),
    };

    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
