/* Working beside a program that has its own OpenCL context, queue and buffers. */
#include "t/interop/support.h"

#include <CL/cl.h>

typedef struct program {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    gpa_context *ours;
} program;

static bool start(program *p, gpa_context *context)
{
    if (!is_opencl(context)) {
        skip("it is not an OpenCL device");
        return false;
    }
    CHECK_INT(clGetCommandQueueInfo(gpa_context_stream(context), CL_QUEUE_DEVICE,
                                    sizeof(cl_device_id), &p->device, NULL),
              CL_SUCCESS);
    p->context = clCreateContext(NULL, 1, &p->device, NULL, NULL, NULL);
    p->queue = clCreateCommandQueue(p->context, p->device, 0, NULL);
    p->ours = keep(gpa_context_new(gpa_context_device(context)->name, p->queue));
    return CHECK_THAT(p->ours != NULL, "%s", gpa_error_message());
}

static void stop(program *p)
{
    clReleaseCommandQueue(p->queue);
    clReleaseContext(p->context);
}

static void release_buffer(void *buffer)
{
    CHECK_INT(clReleaseMemObject(buffer), CL_SUCCESS);
}

/* Takes over the buffer, even if it is refused. */
static gpa_array *wrap(gpa_context *context, cl_mem buffer)
{
    gpa_array *x = gpa_wrap_memory(context, GPA_INT32, GPA_SHAPE(2), NULL, buffer, sizeof(int32_t),
                                   0, release_buffer, buffer);
    if (!x)
        release_buffer(buffer);
    return keep(x);
}

static cl_mem make_buffer(const program *p, cl_mem_flags flags)
{
    return clCreateBuffer(p->context, flags | CL_MEM_COPY_HOST_PTR, 3 * sizeof(int32_t),
                          (int32_t[]){1, 2, 3}, NULL);
}

static void work_on_the_programs_buffer_is_in_its_queues_order(gpa_context *context)
{
    int32_t found[3] = {0};
    double seconds = -1;
    program p;

    if (!start(&p, context))
        return;
    cl_mem buffer = make_buffer(&p, CL_MEM_READ_WRITE);
    gpa_array *x = wrap(p.ours, buffer);
    gpa_event *before = keep(gpa_event_record(p.ours, 0));
    CHECK_OK(gpa_add_assign(x, x));
    gpa_event *after = keep(gpa_event_record(p.ours, 0));
    CHECK_INT(clEnqueueReadBuffer(p.queue, buffer, CL_TRUE, 0, sizeof found, found, 0, NULL, NULL),
              CL_SUCCESS);
    CHECK(found[0] == 1 && found[1] == 4 && found[2] == 6);

    /* The queue was not made for profiling. */
    CHECK_OK(gpa_event_elapsed(before, after, &seconds));
    CHECK(seconds > 0);
    CHECK_INT(clWaitForEvents(1, (cl_event[]){gpa_event_native(after)}), CL_SUCCESS);
    stop(&p);
}

static void a_buffers_access_flags_are_obeyed(gpa_context *context)
{
    program p;

    if (!start(&p, context))
        return;
    gpa_array *x = wrap(p.ours, make_buffer(&p, CL_MEM_READ_ONLY));
    CHECK_VALUES(x, 2, 3);
    CHECK(!gpa_is_writable(x));
    CHECK_FAILS(wrap(p.ours, make_buffer(&p, CL_MEM_WRITE_ONLY)), GPA_ERROR_VALUE, "can read");
    stop(&p);
}

static void misaligned_host_memory_is_refused_on_a_cpu_device(gpa_context *context)
{
    static _Alignas(64) int32_t host[4];
    program p;

    if (gpa_context_device(context)->features & GPA_DEVICE_GPU) {
        skip("a GPU works on a copy of host memory");
        return;
    }
    if (!start(&p, context))
        return;
    cl_mem buffer =
        clCreateBuffer(p.context, CL_MEM_USE_HOST_PTR, 3 * sizeof *host, host + 1, NULL);
    CHECK_FAILS(wrap(p.ours, buffer), GPA_ERROR_VALUE, "not aligned to 64 bytes");
    stop(&p);
}

static void another_cl_context_shares_only_events(gpa_context *context)
{
    program p;

    if (!start(&p, context))
        return;
    CHECK_FAILS(wrap(context, make_buffer(&p, CL_MEM_READ_WRITE)), GPA_ERROR_VALUE,
                "another cl_context");
    CHECK_FAILS(gpa_context_wait_stream(context, p.queue), GPA_ERROR_VALUE, "another cl_context");
    CHECK_FAILS(gpa_to_dlpack(INTS(context, 1), p.queue, 0), GPA_ERROR_VALUE, "another cl_context");

    gate *g = close_gate(p.ours, BRIEFLY);
    CHECK_OK(gpa_context_wait_event(context, keep(gpa_event_record(p.ours, GPA_EVENT_ORDER_ONLY))));
    CHECK(!gate_is_closed(g));
    open_gate(g);
    stop(&p);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(work_on_the_programs_buffer_is_in_its_queues_order),
        TEST(a_buffers_access_flags_are_obeyed),
        TEST(misaligned_host_memory_is_refused_on_a_cpu_device),
        TEST(another_cl_context_shares_only_events),
    };

    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
