/* Elementwise operations, and the base of gpuarray.ufunc. A call with operands alone stays in C;
 * any other goes to the subclass's `_call`. */
#include "binding.h"

#define MOST_OPERANDS 3

typedef struct gpy_elementwise {
    PyObject_HEAD
    const gpa_op *op; /* NULL if the subclass composes it from others. */
} gpy_elementwise;

/* No operation has more operands, but an analyzer cannot see that. */
static int arity_of(const gpa_op *op)
{
    int arity = gpa_op_arity(op);
    return arity < MOST_OPERANDS ? arity : MOST_OPERANDS;
}

static bool has_inexact(int count, PyObject *const *objects)
{
    for (int i = 0; i < count; i++)
        if (PyFloat_Check(objects[i]) ||
            (gpy_is_array(objects[i]) &&
             gpa_isdtype(gpa_dtype_of(gpy_handle(objects[i])),
                         GPA_KIND_REAL_FLOATING | GPA_KIND_COMPLEX_FLOATING)))
            return true;
    return false;
}

/* How an integer of over 64 bits can take part without changing the answer. */
static gpy_huge huge_rule(const gpa_op *op, int count, PyObject *const *objects)
{
    static const char *const comparisons[] = {"equal",      "not_equal", "less",
                                              "less_equal", "greater",   "greater_equal"};

    if (has_inexact(count, objects) || strcmp(gpa_op_name(op), "divide") == 0)
        return GPY_HUGE_ROUNDS;
    for (int i = 0; i < GPY_COUNT(comparisons); i++)
        if (strcmp(gpa_op_name(op), comparisons[i]) == 0)
            return GPY_HUGE_IS_INFINITE;
    return GPY_HUGE_FAILS;
}

/* Fills `operands` with the handles of arrays, borrowed, and with new ones that `made` owns. */
static bool convert(const gpa_op *op, PyObject *const *objects, PyObject *target,
                    gpa_array **operands, gpa_array **made)
{
    int count = arity_of(op);
    bool all_weak = true;

    for (int i = 0; i < count && all_weak; i++)
        all_weak = gpy_is_weak(objects[i]);
    for (int i = 0; i < count; i++) {
        if (gpy_is_array(objects[i])) {
            operands[i] = gpy_handle(objects[i]);
            continue;
        }
        gpa_context *context =
            target ? gpa_context_of(gpy_handle(target)) : gpy_find_context(count, objects);
        /* Numbers alone are NumPy's, with a dtype, and not Python's. */
        if (all_weak && i == 0)
            made[i] = gpy_to_array(objects[i], context);
        else
            made[i] = gpy_to_operand(objects[i], context,
                                     PyLong_CheckExact(objects[i]) ? huge_rule(op, count, objects)
                                                                   : GPY_HUGE_FAILS);
        if (!(operands[i] = made[i]))
            return false;
    }
    return true;
}

PyObject *gpy_apply(const gpa_op *op, PyObject *const *objects, PyObject *target)
{
    gpa_array *operands[MOST_OPERANDS], *made[MOST_OPERANDS] = {0}, *result = NULL;
    int count = arity_of(op);
    gpa_status status = GPA_OK;
    bool converted = convert(op, objects, target, operands, made);

    if (converted && target)
        GPY_UNLOCKED(status = gpa_op_apply_into(op, count, operands, gpy_handle(target)));
    else if (converted)
        GPY_UNLOCKED(result = gpa_op_apply(op, count, operands));
    for (int i = 0; i < count; i++)
        if (made[i])
            gpa_release(made[i]);
    if (!converted)
        return NULL;
    if (!target)
        return gpy_wrap_value(result);
    return status == GPA_OK ? Py_NewRef(target) : gpy_raise();
}

static int elementwise_init(PyObject *self, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    const char *name = NULL;

    if (!PyArg_ParseTuple(arguments, "z", &name))
        return -1;
    const gpa_op *op = name ? gpa_op_find(name) : NULL;
    if (name && (!op || gpa_op_arity(op) > MOST_OPERANDS)) {
        PyErr_Format(PyExc_ValueError, "the library has no operation '%s'", name);
        return -1;
    }
    ((gpy_elementwise *)self)->op = op;
    return 0;
}

/* Whether the tuple, from `first` on, has just the operands. If so `objects` borrows them. */
static bool unpack(const gpa_op *op, PyObject *tuple, int first, PyObject **objects)
{
    if (!op || PyTuple_Size(tuple) != first + arity_of(op))
        return false;
    for (int i = 0; i < MOST_OPERANDS; i++)
        objects[i] = i < arity_of(op) ? PyTuple_GetItem(tuple, first + i) : Py_None;
    return true;
}

static PyObject *elementwise_call(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    const gpa_op *op = ((gpy_elementwise *)self)->op;
    PyObject *objects[MOST_OPERANDS];
    bool plain = !keywords && unpack(op, arguments, 0, objects);

    for (int i = 0; plain && i < arity_of(op); i++)
        plain = gpy_is_array(objects[i]) || gpy_is_weak(objects[i]);
    if (plain)
        return gpy_apply(op, objects, NULL);
    gpy_auto PyObject *general = PyObject_GetAttrString(self, "_call");
    return general ? PyObject_Call(general, arguments, keywords) : NULL;
}

static PyObject *elementwise_apply(PyObject *self, PyObject *arguments)
{
    const gpa_op *op = ((gpy_elementwise *)self)->op;
    PyObject *objects[MOST_OPERANDS];
    PyObject *target = unpack(op, arguments, 1, objects) ? PyTuple_GetItem(arguments, 0) : NULL;

    if (!target || (target != Py_None && !gpy_is_array(target)))
        return PyErr_Format(PyExc_TypeError, "expected an array or None, and the operands");
    return gpy_apply(op, objects, target == Py_None ? NULL : target);
}

static PyMethodDef methods[] = {
    {"_apply", elementwise_apply, METH_VARARGS, "_apply(out or None, *operands)"},
    {0},
};

int gpy_add_elementwise_type(PyObject *module)
{
    PyType_Slot slots[] = {
        {Py_tp_init, elementwise_init},
        {Py_tp_call, elementwise_call},
        {Py_tp_methods, methods},
        {0},
    };
    PyType_Spec spec = {"gpuarray._core.Elementwise", sizeof(gpy_elementwise), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};

    return gpy_add_type(module, &spec) ? 0 : -1;
}
