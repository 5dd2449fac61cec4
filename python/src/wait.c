/* Starting work, and waiting for it. A driver's own wait cannot be interrupted, so these poll an
 * event, and go back to the interpreter now and then for its signal handlers. */
#include "binding.h"

#include <time.h>

/* How soon Ctrl-C is noticed. */
#define SLICE_NS 50000000
/* A wait for a GPU spins through its first slice, as drivers do, and then sleeps this long between
 * polls: under 1% of the wait. A device that shares the host's cores is never spun on. */
#define NAP_NS 50000

#define FEW_ARRAYS 16

static int64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static gpa_status poll_for_a_slice(gpa_event *event, bool spin, bool *reached)
{
    int64_t end = now() + SLICE_NS;
    gpa_status status = GPA_OK;

    while ((status = gpa_event_query(event, reached)) == GPA_OK && !*reached && now() < end)
        if (!spin)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    return status;
}

static bool wait_for_event(gpa_event *event, bool spin)
{
    for (bool reached = false; !reached; spin = false) {
        gpa_status status = GPA_OK;
        GPY_UNLOCKED(status = poll_for_a_slice(event, spin, &reached));
        if (status != GPA_OK)
            return gpy_raise() != NULL;
        if (!reached && PyErr_CheckSignals() < 0)
            return false;
    }
    return true;
}

static bool record_and_wait(gpa_context *context, unsigned flags)
{
    gpa_auto gpa_event *event = NULL;

    /* Work on "cpu" is done when it has been started. */
    if (strcmp(gpa_context_device(context)->backend, "cpu") == 0)
        return true;
    GPY_UNLOCKED(event = gpa_event_record(context, flags));
    if (!event)
        return gpy_raise() != NULL;
    return wait_for_event(event, gpa_context_device(context)->features & GPA_DEVICE_GPU);
}

bool gpy_wait(gpa_context *context)
{
    return record_and_wait(context, GPA_EVENT_ORDER_ONLY);
}

static PyObject *synchronize(PyObject *Py_UNUSED(module), PyObject *device)
{
    gpa_auto gpa_context *context = gpy_to_context(device);
    gpa_status status = GPA_OK;

    if (!context || !record_and_wait(context, 0))
        return NULL;
    GPY_UNLOCKED(status = gpa_synchronize(context));
    return gpy_none_or_raise(status);
}

static PyObject *event_wait(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    gpa_event *event = PyCapsule_GetPointer(capsule, "event");
    return event && wait_for_event(event, false) ? Py_NewRef(Py_None) : NULL;
}

/* Evaluates the arrays of each context together. It reorders them. */
static gpa_status evaluate_by_context(int count, gpa_array **arrays)
{
    gpa_status status = GPA_OK;

    for (int done = 0, end = 1; status == GPA_OK && done < count; done = end++) {
        for (int i = end; i < count; i++) {
            gpa_array *x = arrays[i];
            if (gpa_context_of(x) != gpa_context_of(arrays[done]))
                continue;
            arrays[i] = arrays[end];
            arrays[end++] = x;
        }
        status = gpa_evaluate(end - done, arrays + done);
    }
    return status;
}

static PyObject *evaluate(PyObject *Py_UNUSED(module), PyObject *const *objects, Py_ssize_t count)
{
    gpa_array *few[FEW_ARRAYS];
    gpa_status status = GPA_OK;

    for (Py_ssize_t i = 0; i < count; i++)
        if (!gpy_is_array(objects[i]))
            return PyErr_Format(PyExc_TypeError, "evaluate() takes arrays, not %R",
                                Py_TYPE(objects[i]));
    gpa_array **arrays = count <= FEW_ARRAYS ? few : PyMem_New(gpa_array *, count);
    if (!arrays)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++)
        arrays[i] = gpy_handle(objects[i]);
    GPY_UNLOCKED(status = evaluate_by_context((int)count, arrays));
    if (arrays != few)
        PyMem_Free(arrays);
    return gpy_none_or_raise(status);
}

PyMethodDef gpy_wait_functions[] = {
    {"synchronize", synchronize, METH_O, "synchronize(device)"},
    {"event_wait", event_wait, METH_O, "event_wait(event)"},
    {"evaluate", GPY_METHOD(evaluate), METH_FASTCALL,
     "evaluate(*arrays)\n--\n\n"
     "Start computing the arrays, together in as few kernels as possible, and do not wait.\n\n"
     "A right result never needs it: reading an array computes it."},
    {0},
};
