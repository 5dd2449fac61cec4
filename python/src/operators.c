/* An array's operators, and its conversions to Python's numbers. */
#include "binding.h"

/* Python's slot, and the library's operation. */
#define BINARY(X)                                                                                  \
    X(add, add)                                                                                    \
    X(subtract, subtract)                                                                          \
    X(multiply, multiply)                                                                          \
    X(true_divide, divide)                                                                         \
    X(floor_divide, floor_divide)                                                                  \
    X(remainder, remainder)                                                                        \
    X(lshift, bitwise_left_shift)                                                                  \
    X(rshift, bitwise_right_shift)                                                                 \
    X(and, bitwise_and)                                                                            \
    X(or, bitwise_or)                                                                              \
    X(xor, bitwise_xor)
#define UNARY(X)                                                                                   \
    X(negative, negative) X(positive, positive) X(absolute, abs) X(invert, bitwise_invert)

/* Finding an operation takes longer than a small call of it. */
#define OP(name)                                                                                   \
    __extension__({                                                                                \
        static const gpa_op *found;                                                                \
        found ? found : (found = gpa_op_find(#name));                                              \
    })

/* 1 if an operator takes the object, 0 if it leaves the work to the object's class, or -1. */
static int accepts(PyObject *object)
{
    if (gpy_is_array(object) || gpy_is_weak(object))
        return 1;
    gpy_auto PyObject *answer = gpy_call_hook("is_operand", "(O)", object);
    return answer ? answer == Py_True : -1;
}

static int accepts_both(PyObject *a, PyObject *b)
{
    int first = accepts(a);
    return first == 1 ? accepts(b) : first;
}

static PyObject *decline(int verdict)
{
    return verdict < 0 ? NULL : Py_NewRef(Py_NotImplemented);
}

/* NumPy's integer scalars leave `[0] * n` to the list. */
static bool repeats(PyObject *sequence, PyObject *count)
{
    return gpy_is_integer_scalar(count) && (PyList_Check(sequence) || PyTuple_Check(sequence));
}

static PyObject *binary(const gpa_op *op, PyObject *a, PyObject *b, bool in_place)
{
    int verdict = accepts_both(a, b);

    if (verdict != 1)
        return decline(verdict);
    if (op == OP(multiply) && (repeats(a, b) || repeats(b, a)))
        return decline(0);
    return gpy_apply(op, (PyObject *[]){a, b}, in_place && !((gpy_array *)a)->scalar ? a : NULL);
}

#define DEFINE_BINARY(slot, name)                                                                  \
    static PyObject *array_##slot(PyObject *a, PyObject *b)                                        \
    {                                                                                              \
        return binary(OP(name), a, b, false);                                                      \
    }                                                                                              \
    static PyObject *array_inplace_##slot(PyObject *a, PyObject *b)                                \
    {                                                                                              \
        return binary(OP(name), a, b, true);                                                       \
    }
BINARY(DEFINE_BINARY)

#define DEFINE_UNARY(slot, name)                                                                   \
    static PyObject *array_##slot(PyObject *x)                                                     \
    {                                                                                              \
        return gpy_apply(OP(name), &x, NULL);                                                      \
    }
UNARY(DEFINE_UNARY)

static PyObject *array_power(PyObject *a, PyObject *b, PyObject *modulus)
{
    return modulus == Py_None ? binary(OP(pow), a, b, false) : decline(0);
}

static PyObject *array_inplace_power(PyObject *a, PyObject *b, PyObject *modulus)
{
    return modulus == Py_None ? binary(OP(pow), a, b, true) : decline(0);
}

static PyObject *array_divmod(PyObject *a, PyObject *b)
{
    PyObject *quotient = array_floor_divide(a, b);

    if (!quotient || quotient == Py_NotImplemented)
        return quotient;
    return Py_BuildValue("(NN)", quotient, array_remainder(a, b));
}

static PyObject *array_matrix_multiply(PyObject *a, PyObject *b)
{
    int verdict = accepts_both(a, b);
    gpa_context *context = gpy_find_context(2, (PyObject *[]){a, b});
    gpa_array *product = NULL;

    if (verdict != 1)
        return decline(verdict);
    gpa_auto gpa_array *left = gpy_to_array(a, context);
    gpa_auto gpa_array *right = left ? gpy_to_array(b, context) : NULL;
    if (!right)
        return NULL;
    GPY_UNLOCKED(product = gpa_matmul(left, right));
    return gpy_wrap_value(product);
}

static PyObject *array_compare(PyObject *a, PyObject *b, int comparison)
{
    const gpa_op *ops[] = {
        [Py_LT] = OP(less),      [Py_LE] = OP(less_equal), [Py_EQ] = OP(equal),
        [Py_NE] = OP(not_equal), [Py_GT] = OP(greater),    [Py_GE] = OP(greater_equal),
    };
    return binary(ops[comparison], a, b, false);
}

static int array_bool(PyObject *self)
{
    int64_t size = gpa_size(gpy_handle(self));

    if (size != 1) {
        PyErr_SetString(PyExc_ValueError,
                        size ? "The truth value of an array with more than one element is "
                               "ambiguous. Use a.any() or a.all()"
                             : "The truth value of an empty array is ambiguous. Use a.size > 0");
        return -1;
    }
    gpy_auto PyObject *number = gpy_item(self);
    return number ? PyObject_IsTrue(number) : -1;
}

static PyObject *to_number(PyObject *self, PyObject *(*convert)(PyObject *))
{
    if (gpa_ndim(gpy_handle(self)) != 0)
        return PyErr_Format(PyExc_TypeError,
                            "only 0-dimensional arrays can be converted to Python scalars");
    gpy_auto PyObject *number = gpy_item(self);
    return number ? convert(number) : NULL;
}

static PyObject *array_float(PyObject *self)
{
    return to_number(self, PyNumber_Float);
}

static PyObject *array_int(PyObject *self)
{
    return to_number(self, PyNumber_Long);
}

static PyObject *array_index(PyObject *self)
{
    const gpa_array *x = gpy_handle(self);

    if (gpa_ndim(x) != 0 || !gpa_isdtype(gpa_dtype_of(x), GPA_KIND_INTEGRAL))
        return PyErr_Format(PyExc_TypeError,
                            "only integer scalar arrays can be converted to a scalar index");
    return gpy_item(self);
}

#define BINARY_SLOTS(slot, name)                                                                   \
    {Py_nb_##slot, array_##slot}, {Py_nb_inplace_##slot, array_inplace_##slot},
#define UNARY_SLOT(slot, name) {Py_nb_##slot, array_##slot},

const PyType_Slot *gpy_operator_slots(void)
{
    /* clang-format off */
    static const PyType_Slot slots[] = {
        BINARY(BINARY_SLOTS)
        UNARY(UNARY_SLOT)
        {Py_nb_power, array_power},
        {Py_nb_inplace_power, array_inplace_power},
        {Py_nb_divmod, array_divmod},
        {Py_nb_matrix_multiply, array_matrix_multiply},
        {Py_nb_bool, array_bool},
        {Py_nb_float, array_float},
        {Py_nb_int, array_int},
        {Py_nb_index, array_index},
        {Py_tp_richcompare, array_compare},
        {0},
    };
    /* clang-format on */
    return slots;
}
