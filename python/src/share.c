/* Memory shared with other libraries: DLPack's capsules, and addresses that an object owns. */
#include "binding.h"

#define VERSIONED "dltensor_versioned"
#define LEGACY "dltensor"
#define IS_COPIED 2

/* As much of DLPack's two structures as a capsule's maker needs. */
typedef struct versioned_tensor {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
} versioned_tensor;

typedef struct legacy_tensor {
    struct {
        void *data;
        int32_t device_type, device_id, ndim, dtype;
        int64_t *shape, *strides;
        uint64_t offset;
    } tensor;
    void *manager;
    void (*deleter)(struct DLManagedTensor *self);
} legacy_tensor;

static void delete_tensor(void *tensor, bool versioned)
{
    if (versioned)
        GPY_UNLOCKED(((versioned_tensor *)tensor)->deleter(tensor));
    else
        GPY_UNLOCKED(((legacy_tensor *)tensor)->deleter(tensor));
}

/* A consumer that takes the tensor renames the capsule. */
static void delete_if_unused(PyObject *capsule)
{
    bool versioned = PyCapsule_IsValid(capsule, VERSIONED);

    if (versioned || PyCapsule_IsValid(capsule, LEGACY))
        delete_tensor(PyCapsule_GetPointer(capsule, versioned ? VERSIONED : LEGACY), versioned);
}

static PyObject *to_dlpack(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *array = NULL;
    Py_ssize_t number = 0;
    int versioned = 0, copied = 0, as_cpu = 0;
    void *tensor = NULL;

    if (!PyArg_ParseTuple(arguments, "O!nppp", gpy_array_base, &array, &number, &versioned, &copied,
                          &as_cpu))
        return NULL;
    void *stream = (void *)number;
    unsigned flags = as_cpu ? GPA_SHARE_AS_CPU : 0;
    if (versioned)
        GPY_UNLOCKED(tensor = gpa_to_dlpack(gpy_handle(array), stream, flags));
    else
        GPY_UNLOCKED(tensor = gpa_to_dlpack_legacy(gpy_handle(array), stream, flags));
    if (!tensor)
        return gpy_raise();
    if (versioned && copied)
        ((versioned_tensor *)tensor)->flags |= IS_COPIED;
    PyObject *capsule = PyCapsule_New(tensor, versioned ? VERSIONED : LEGACY, delete_if_unused);
    if (!capsule)
        delete_tensor(tensor, versioned);
    return capsule;
}

static PyObject *from_dlpack(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule = NULL, *device = NULL;
    gpa_array *x = NULL;

    if (!PyArg_ParseTuple(arguments, "OO", &capsule, &device))
        return NULL;
    gpa_auto gpa_context *context = gpy_to_context(device);
    if (!context)
        return NULL;
    bool versioned = PyCapsule_IsValid(capsule, VERSIONED);
    if (!versioned && !PyCapsule_IsValid(capsule, LEGACY))
        return PyErr_Format(PyExc_ValueError, "from_dlpack: %R is no unused DLPack capsule",
                            capsule);
    void *tensor = PyCapsule_GetPointer(capsule, versioned ? VERSIONED : LEGACY);
    /* It is claimed first, so that no other thread can take it too. */
    PyCapsule_SetName(capsule, versioned ? "used_" VERSIONED : "used_" LEGACY);
    GPY_UNLOCKED(x = versioned ? gpa_from_dlpack(context, tensor, 0)
                               : gpa_from_dlpack_legacy(context, tensor, 0));
    if (!x)
        PyCapsule_SetName(capsule, versioned ? VERSIONED : LEGACY);
    return gpy_wrap(x);
}

/* Once the interpreter is ending, the object is left to the operating system. */
static void release_owner(void *owner)
{
    PyGILState_STATE state;

    if (gpy_enter(&state)) {
        Py_DECREF(owner);
        gpy_leave(state);
    }
}

static bool to_extents(PyObject *tuple, Py_ssize_t count, int64_t *numbers)
{
    if (count > GPA_MAX_DIMS || PyTuple_Size(tuple) != count)
        return PyErr_Format(PyExc_ValueError,
                            "an array has at most %d dimensions, each with one stride",
                            GPA_MAX_DIMS);
    for (Py_ssize_t i = 0; i < count; i++)
        if (!gpy_to_int64(PyTuple_GetItem(tuple, i), &numbers[i]))
            return false;
    return true;
}

static PyObject *wrap_memory(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *owner = NULL, *device = NULL, *type = NULL, *lengths = NULL, *steps = NULL;
    int64_t shape[GPA_MAX_DIMS], strides[GPA_MAX_DIMS];
    gpa_dtype dtype = GPA_NO_DTYPE;
    unsigned long long address = 0;
    int read_only = 0;
    gpa_array *x = NULL;

    if (!PyArg_ParseTuple(arguments, "OOOO!OKp", &owner, &device, &type, &PyTuple_Type, &lengths,
                          &steps, &address, &read_only))
        return NULL;
    Py_ssize_t ndim = PyTuple_Size(lengths);
    if (!gpy_to_dtype(type, &dtype) || !to_extents(lengths, ndim, shape) ||
        (steps != Py_None && !to_extents(steps, ndim, strides)))
        return NULL;
    gpa_auto gpa_context *context = gpy_to_context(device);
    if (!context)
        return NULL;
    Py_INCREF(owner);
    GPY_UNLOCKED(x = gpa_wrap_memory(context, dtype, (int)ndim, shape,
                                     steps == Py_None ? NULL : strides, (void *)(uintptr_t)address,
                                     0, read_only ? GPA_SHARE_READ_ONLY : 0, release_owner, owner));
    if (!x)
        Py_DECREF(owner);
    return gpy_wrap(x);
}

static PyObject *dlpack_device(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *array = NULL;
    int type = 0, id = 0;

    if (!PyArg_ParseTuple(arguments, "O!", gpy_array_base, &array))
        return NULL;
    if (gpa_dlpack_device(gpy_handle(array), &type, &id) != GPA_OK)
        return gpy_raise();
    return Py_BuildValue("(ii)", type, id);
}

PyMethodDef gpy_share_functions[] = {
    {"dlpack_device", dlpack_device, METH_VARARGS, "dlpack_device(array)"},
    {"to_dlpack", to_dlpack, METH_VARARGS, "to_dlpack(array, stream, versioned, copied, as_cpu)"},
    {"from_dlpack", from_dlpack, METH_VARARGS, "from_dlpack(capsule, device)"},
    {"wrap_memory", wrap_memory, METH_VARARGS,
     "wrap_memory(owner, device, dtype, shape, strides, address, read_only)"},
    {0},
};
