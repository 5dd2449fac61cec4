/* What the files of the extension gpuarray._core share. It uses the library's public API and
 * CPython's limited one, and reaches NumPy only through Python and the buffer protocol.
 *
 * Unless it says otherwise, a function needs the GIL, and fails with an exception set. */
#ifndef GPY_BINDING_H
#define GPY_BINDING_H

#ifndef Py_LIMITED_API
#define Py_LIMITED_API 0x030B0000
#endif
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <gpuarray.h>
#include <stdlib.h>
#include <string.h>

#define GPY_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* For a function of any calling convention in a PyMethodDef. */
#define GPY_METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* Runs a statement without the GIL. Any call that takes a context's lock may have to wait. */
#define GPY_UNLOCKED(statement)                                                                    \
    do {                                                                                           \
        PyThreadState *saved_ = PyEval_SaveThread();                                               \
        statement;                                                                                 \
        PyEval_RestoreThread(saved_);                                                              \
    } while (0)

static inline void gpy_release_variable(PyObject **object)
{
    Py_XDECREF(*object);
}

/* gpa_auto for a reference to a Python object. */
#define gpy_auto __attribute__((cleanup(gpy_release_variable)))

/* module.c */

/* Calls the function that the package has put in `_core.hooks`, with Py_BuildValue's arguments. */
PyObject *gpy_call_hook(const char *name, const char *format, ...);

/* Raises this thread's last library error, and returns NULL. */
PyObject *gpy_raise(void);

/* None, or gpy_raise(). */
PyObject *gpy_none_or_raise(gpa_status status);

/* Makes a type, adds it to the module, and returns it for good. */
PyTypeObject *gpy_add_type(PyObject *module, PyType_Spec *spec);

/* array.c */

typedef struct gpy_array {
    PyObject_HEAD
    gpa_array *handle;
    /* Once `handle` has been made read-only, the other of the two. Calls that run without the GIL
     * borrow handles, so neither can be released before the object is. */
    gpa_array *spare;
    PyObject *base; /* The array of which it is a view, or NULL. */
    /* NumPy would have given a scalar, so `+=` rebinds the name and leaves this object alone. */
    bool scalar;
} gpy_array;

extern PyTypeObject *gpy_array_base;  /* _core.Array */
extern PyTypeObject *gpy_array_class; /* Its subclass gpuarray.ndarray, which results have. */

static inline bool gpy_is_array(PyObject *object)
{
    return Py_TYPE(object) == gpy_array_class || PyType_IsSubtype(Py_TYPE(object), gpy_array_base);
}

static inline gpa_array *gpy_handle(PyObject *array)
{
    return ((gpy_array *)array)->handle;
}

static inline bool gpy_is_integer_scalar(PyObject *object)
{
    return gpy_is_array(object) && ((gpy_array *)object)->scalar &&
           gpa_isdtype(gpa_dtype_of(gpy_handle(object)), GPA_KIND_INTEGRAL);
}

/* Each takes over a reference to `handle`, and raises the library's error if that is NULL. */
PyObject *gpy_wrap(gpa_array *handle);
/* For what NumPy gives as a scalar if it has no dimensions. */
PyObject *gpy_wrap_value(gpa_array *handle);
/* For what may be a view of the array `parent`. */
PyObject *gpy_wrap_view(gpa_array *handle, PyObject *parent);

PyObject *gpy_tuple_of(int count, const int64_t *numbers, int64_t factor);
int gpy_add_array_type(PyObject *module);

/* context.c */

extern PyTypeObject *gpy_context_base;  /* _core.Context */
extern PyTypeObject *gpy_context_class; /* Its subclass gpuarray.Device. */

/* Takes over a reference, as gpy_wrap() does. */
PyObject *gpy_wrap_context(gpa_context *context);

/* A new reference to the context of a Device, of a device's name, or for None, the current one. */
gpa_context *gpy_to_context(PyObject *object);
int gpy_add_context_type(PyObject *module);

/* convert.c */

/* The converters return false on failure. */
bool gpy_to_int64(PyObject *object, int64_t *value);
/* None gives GPA_NO_DTYPE. */
bool gpy_to_dtype(PyObject *object, gpa_dtype *dtype);
PyObject *gpy_dtype_object(gpa_dtype dtype);

/* Whether it is exactly a bool, an int, a float or a complex. NumPy's scalars are not weak. */
bool gpy_is_weak(PyObject *object);

/* The context of the first array among the objects, borrowed; or NULL, which is no failure. */
gpa_context *gpy_find_context(Py_ssize_t count, PyObject *const *objects);

/* A new reference to an array's handle. Anything else is uploaded to `context`, or if that is NULL,
 * to the current device. */
gpa_array *gpy_to_array(PyObject *object, gpa_context *context);

/* What becomes of an integer of over 64 bits. Rounded, it could equal one that fits. */
typedef enum gpy_huge {
    GPY_HUGE_FAILS,
    GPY_HUGE_ROUNDS,
    GPY_HUGE_IS_INFINITE
} gpy_huge;

/* As gpy_to_array(), except that a Python number becomes a weak scalar. */
gpa_array *gpy_to_operand(PyObject *object, gpa_context *context, gpy_huge huge);

/* elementwise.c */

/* Applies `op` to as many objects as it takes. With a `target`, that gets the result and is it. */
PyObject *gpy_apply(const gpa_op *op, PyObject *const *objects, PyObject *target);
int gpy_add_elementwise_type(PyObject *module);

/* operators.c */

/* The array type's slots for operators, which end with a slot 0. */
const PyType_Slot *gpy_operator_slots(void);

/* index.c */

/* Each axis can be indexed once, and as many added. One more is for an ellipsis. */
#define GPY_MAX_INDEX_ITEMS (2 * GPA_MAX_DIMS + 1)

typedef struct gpy_index {
    int count;
    gpa_index items[GPY_MAX_INDEX_ITEMS];
} gpy_index;

/* Reads what stands between square brackets. After a success, clear the index. */
bool gpy_to_index(PyObject *key, gpa_context *context, gpy_index *index);
void gpy_clear_index(gpy_index *index);

PyObject *gpy_getitem(PyObject *self, PyObject *key);
int gpy_setitem(PyObject *self, PyObject *key, PyObject *value);

/* transfer.c */

PyObject *gpy_item(PyObject *array);
extern PyMethodDef gpy_transfer_functions[];

/* wait.c */

/* Waits for the work that the context has started, and lets signal handlers run meanwhile. */
bool gpy_wait(gpa_context *context);
extern PyMethodDef gpy_wait_functions[];

/* foreign.c */

/* Takes the GIL for a callback on any thread, unless the interpreter is ending. It needs no GIL,
 * and sets no exception. After a success, leave. */
bool gpy_enter(PyGILState_STATE *state);
void gpy_leave(PyGILState_STATE state);
extern PyMethodDef gpy_foreign_functions[];

/* log.c */

extern PyMethodDef gpy_log_functions[];

/* share.c */

extern PyMethodDef gpy_share_functions[];

/* call.c */

int gpy_add_table_functions(PyObject *module);

/* A capsule that takes over a reference to a handle of the kind that a constant string names. */
PyObject *gpy_wrap_handle(void *handle, const char *kind);

#endif
