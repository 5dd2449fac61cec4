/* The module, and its calls back into the package. */
#include "binding.h"

static PyObject *hooks;

PyObject *gpy_call_hook(const char *name, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    gpy_auto PyObject *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    if (!arguments)
        return NULL;
    gpy_auto PyObject *hook = PyMapping_GetItemString(hooks, name);
    return hook ? PyObject_CallObject(hook, arguments) : NULL;
}

PyObject *gpy_raise(void)
{
    const char *text = gpa_error_message();
    gpa_status status = gpa_error_status();
    /* A message may quote a file's name or contents. */
    PyObject *message = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");

    gpa_error_clear();
    gpy_auto PyObject *error = gpy_call_hook("error", "(iN)", (int)status, message);
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    return NULL;
}

PyObject *gpy_none_or_raise(gpa_status status)
{
    return status == GPA_OK ? Py_NewRef(Py_None) : gpy_raise();
}

PyTypeObject *gpy_add_type(PyObject *module, PyType_Spec *spec)
{
    PyObject *type = PyType_FromSpec(spec);

    if (type && PyModule_AddType(module, (PyTypeObject *)type) < 0)
        Py_CLEAR(type);
    return (PyTypeObject *)type;
}

static PyObject *use_class(PyObject *Py_UNUSED(module), PyObject *object)
{
    PyTypeObject *type = (PyTypeObject *)object;

    if (PyType_Check(object) && PyType_IsSubtype(type, gpy_array_base))
        gpy_array_class = type;
    else if (PyType_Check(object) && PyType_IsSubtype(type, gpy_context_base))
        gpy_context_class = type;
    else
        return PyErr_Format(PyExc_TypeError, "%R is no subclass of Array or Context", object);
    Py_INCREF(object); /* Kept for good. */
    return Py_NewRef(object);
}

static PyMethodDef functions[] = {
    {"use_class", use_class, METH_O, "Gives results this subclass of Array or Context."},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "gpuarray._core",
    .m_doc = "The C library's functions. They are private to the package.",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&definition);

    if (!module || !(hooks = PyDict_New()) || PyModule_AddObjectRef(module, "hooks", hooks) < 0 ||
        gpy_add_array_type(module) < 0 || gpy_add_context_type(module) < 0 ||
        gpy_add_elementwise_type(module) < 0 || gpy_add_table_functions(module) < 0 ||
        PyModule_AddFunctions(module, gpy_transfer_functions) < 0 ||
        PyModule_AddFunctions(module, gpy_foreign_functions) < 0 ||
        PyModule_AddFunctions(module, gpy_log_functions) < 0 ||
        PyModule_AddFunctions(module, gpy_share_functions) < 0 ||
        PyModule_AddFunctions(module, gpy_wait_functions) < 0)
        Py_CLEAR(module);
    return module;
}
