/* Elements to and from the host: one as a Python number, or all through the buffer protocol. */
#include "binding.h"

/* Starts computing `x`, and waits in a way that Ctrl-C can end. */
static bool make_ready(gpa_array *x)
{
    gpa_status status = GPA_OK;

    GPY_UNLOCKED(status = gpa_evaluate(1, &x));
    if (status != GPA_OK)
        return gpy_raise() != NULL;
    return gpy_wait(gpa_context_of(x));
}

typedef union element {
    int64_t integer;
    double real, doubles[2];
    float floats[2];
} element;

static gpa_status read_element(gpa_array *x, gpa_dtype dtype, element *value)
{
    if (dtype == GPA_UINT64 || gpa_dtype_kind(dtype) == 'c')
        return gpa_to_host(x, value, gpa_dtype_size(dtype));
    return gpa_dtype_kind(dtype) == 'f' ? gpa_item_float(x, &value->real)
                                        : gpa_item_int(x, &value->integer);
}

PyObject *gpy_item(PyObject *array)
{
    gpa_array *x = gpy_handle(array);
    gpa_dtype dtype = gpa_dtype_of(x);
    gpa_status status = GPA_OK;
    element value = {0};

    if (gpa_size(x) != 1)
        return PyErr_Format(PyExc_ValueError,
                            "can only convert an array of size 1 to a Python scalar");
    if (!make_ready(x))
        return NULL;
    GPY_UNLOCKED(status = read_element(x, dtype, &value));
    if (status != GPA_OK)
        return gpy_raise();
    switch (gpa_dtype_kind(dtype)) {
    case 'b':
        return PyBool_FromLong(value.integer != 0);
    case 'i':
        return PyLong_FromLongLong(value.integer);
    case 'u':
        return PyLong_FromUnsignedLongLong((uint64_t)value.integer);
    case 'f':
        return PyFloat_FromDouble(value.real);
    default:
        return dtype == GPA_COMPLEX64 ? PyComplex_FromDoubles(value.floats[0], value.floats[1])
                                      : PyComplex_FromDoubles(value.doubles[0], value.doubles[1]);
    }
}

typedef struct host_array {
    Py_buffer buffer;
    int64_t shape[GPA_MAX_DIMS], strides[GPA_MAX_DIMS];
} host_array;

/* It asks for no format, which bfloat16 lacks. After a success, release the buffer. */
static bool open_host_array(PyObject *object, int flags, gpa_dtype dtype, host_array *host)
{
    Py_buffer *buffer = &host->buffer;

    if (PyObject_GetBuffer(object, buffer, flags) < 0)
        return false;
    if (buffer->ndim > GPA_MAX_DIMS)
        PyErr_Format(PyExc_ValueError, "an array has at most %d dimensions, not %d", GPA_MAX_DIMS,
                     buffer->ndim);
    else if ((size_t)buffer->itemsize != gpa_dtype_size(dtype))
        PyErr_Format(PyExc_TypeError, "elements of %zd bytes are not of this dtype",
                     buffer->itemsize);
    if (PyErr_Occurred()) {
        PyBuffer_Release(buffer);
        return false;
    }
    for (int axis = 0; axis < buffer->ndim; axis++) {
        host->shape[axis] = buffer->shape[axis];
        host->strides[axis] = buffer->strides[axis];
    }
    return true;
}

static PyObject *upload(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *source = NULL, *type = NULL, *device = NULL;
    gpa_dtype dtype = GPA_NO_DTYPE;
    gpa_array *result = NULL;
    host_array host;

    if (!PyArg_ParseTuple(arguments, "OOO", &source, &type, &device) || !gpy_to_dtype(type, &dtype))
        return NULL;
    gpa_auto gpa_context *context = gpy_to_context(device);
    if (!context || !open_host_array(source, PyBUF_STRIDES, dtype, &host))
        return NULL;
    GPY_UNLOCKED(result = gpa_from_host_strided(context, dtype, host.buffer.ndim, host.shape,
                                                host.buffer.buf, host.strides));
    PyBuffer_Release(&host.buffer);
    return gpy_wrap(result);
}

static PyObject *download(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *array = NULL, *target = NULL;
    gpa_status status = GPA_OK;
    host_array host;

    if (!PyArg_ParseTuple(arguments, "O!O", gpy_array_base, &array, &target))
        return NULL;
    gpa_array *x = gpy_handle(array);
    if (!make_ready(x) || !open_host_array(target, PyBUF_STRIDED, gpa_dtype_of(x), &host))
        return NULL;
    bool fits = host.buffer.ndim == gpa_ndim(x) &&
                memcmp(host.shape, gpa_shape(x), (size_t)gpa_ndim(x) * sizeof *host.shape) == 0;
    if (fits)
        GPY_UNLOCKED(status = gpa_to_host_strided(x, host.buffer.buf, host.strides));
    PyBuffer_Release(&host.buffer);
    if (!fits)
        return PyErr_Format(PyExc_ValueError, "the host array has another shape");
    return gpy_none_or_raise(status);
}

PyMethodDef gpy_transfer_functions[] = {
    {"upload", upload, METH_VARARGS, "upload(buffer, dtype, device)"},
    {"download", download, METH_VARARGS, "download(array, buffer)"},
    {0},
};
