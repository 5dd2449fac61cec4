/* Turns each row of the table into a function of the module. */
#include "call.h"

#define ROW_CAPSULE "gpuarray.row"

/* A word of a signature: a kind, or else the name of a kind of handle. */
typedef struct word {
    const gpy_argument_kind *argument;
    const gpy_result_kind *result;
    const char *handle;
} word;

typedef struct function {
    PyMethodDef definition;
    const gpy_row *row;
    char *words; /* The signature, cut up. */
    bool waits;
    int narguments, nresults;
    word arguments[GPY_MOST_ARGUMENTS], results[GPY_MOST_RESULTS];
} function;

static void release_capsule(PyObject *capsule)
{
    void *handle = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    GPY_UNLOCKED(gpa_release(handle));
}

PyObject *gpy_wrap_handle(void *handle, const char *kind)
{
    PyObject *capsule = handle ? PyCapsule_New(handle, kind, release_capsule) : gpy_raise();

    if (!capsule)
        gpa_release(handle);
    return capsule;
}

/* The context of the first array among the arguments, or in a list among them. */
static gpa_context *context_of_call(PyObject *const *objects, Py_ssize_t count)
{
    gpa_context *context = gpy_find_context(count, objects);

    for (Py_ssize_t i = 0; i < count && !context; i++) {
        bool list = PyList_Check(objects[i]);
        Py_ssize_t length = list                        ? PyList_Size(objects[i])
                            : PyTuple_Check(objects[i]) ? PyTuple_Size(objects[i])
                                                        : 0;
        for (Py_ssize_t j = 0; j < length && !context; j++) {
            PyObject *item = (list ? PyList_GetItem : PyTuple_GetItem)(objects[i], j);
            context = gpy_find_context(1, &item);
        }
    }
    return context;
}

static bool convert(const word *w, PyObject *object, gpa_context *context, gpy_slot *slot)
{
    if (w->argument)
        return w->argument->convert(object, context, slot);
    slot->handle = PyCapsule_GetPointer(object, w->handle);
    return slot->handle != NULL;
}

static PyObject *wrap(const word *w, gpy_slot *slot, PyObject *parent)
{
    return w->result ? w->result->wrap(slot, parent) : gpy_wrap_handle(slot->handle, w->handle);
}

static PyObject *wrap_results(const function *f, gpy_slot *out, PyObject *parent)
{
    if (f->nresults < 2)
        return f->nresults ? wrap(f->results, out, parent) : Py_NewRef(Py_None);
    PyObject *tuple = PyTuple_New(f->nresults);
    /* It goes on after a failure, so that every result is released. */
    for (int i = 0; i < f->nresults; i++) {
        PyObject *result = wrap(&f->results[i], &out[i], parent);
        if (tuple && result)
            PyTuple_SetItem(tuple, i, result);
        else if (result)
            Py_DECREF(result);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *run(const function *f, gpy_slot *in, PyObject *parent)
{
    gpy_slot out[GPY_MOST_RESULTS] = {0};
    gpa_status status = GPA_OK;

    GPY_UNLOCKED(status = f->row->call(in, out));
    if (status == GPA_OK)
        return wrap_results(f, out, parent);
    bool starved = false;
    for (int i = 0; i < f->nresults; i++) {
        starved |= out[i].starved;
        free(out[i].items);
    }
    return starved ? PyErr_NoMemory() : gpy_raise();
}

static PyObject *call(PyObject *capsule, PyObject *const *objects, Py_ssize_t count)
{
    const function *f = PyCapsule_GetPointer(capsule, ROW_CAPSULE);
    gpy_slot in[GPY_MOST_ARGUMENTS];
    int tried = 0;
    bool ready = true;

    if (count != f->narguments)
        return PyErr_Format(PyExc_TypeError, "%s() takes %s", f->row->name, f->row->signature);
    gpa_auto gpa_context *context = gpa_retain(context_of_call(objects, count));
    for (; ready && tried < count; tried++) {
        in[tried] = (gpy_slot){0};
        ready = convert(&f->arguments[tried], objects[tried], context, &in[tried]);
    }
    ready = ready && (!f->waits || !context || gpy_wait(context));
    PyObject *result = ready ? run(f, in, count ? objects[0] : NULL) : NULL;
    while (tried-- > 0) {
        const gpy_argument_kind *kind = f->arguments[tried].argument;
        if (kind && kind->clear)
            kind->clear(&in[tried]);
        free(in[tried].items);
    }
    return result;
}

static bool add_word(function *f, const char *text, bool result)
{
    word w = {.handle = *text == '@' ? text + 1 : NULL};

    for (const gpy_argument_kind *kind = gpy_argument_kinds; !result && kind->word; kind++)
        w.argument = strcmp(kind->word, text) == 0 ? kind : w.argument;
    for (const gpy_result_kind *kind = gpy_result_kinds; result && kind->word; kind++)
        w.result = strcmp(kind->word, text) == 0 ? kind : w.result;
    if (result ? f->nresults == GPY_MOST_RESULTS : f->narguments == GPY_MOST_ARGUMENTS)
        return false;
    *(result ? &f->results[f->nresults++] : &f->arguments[f->narguments++]) = w;
    return w.handle || w.argument || w.result;
}

static bool parse(function *f)
{
    bool results = false;
    char *rest = NULL;

    for (char *text = strtok_r(f->words, " ", &rest); text; text = strtok_r(NULL, " ", &rest)) {
        if (strcmp(text, "->") == 0)
            results = true;
        else if (strcmp(text, "waits:") == 0)
            f->waits = true;
        else if (!add_word(f, text, results))
            return PyErr_Format(PyExc_SystemError, "%s has a bad word '%s'", f->row->name, text);
    }
    return true;
}

static int add_function(PyObject *module, function *f)
{
    f->definition = (PyMethodDef){f->row->name, GPY_METHOD(call), METH_FASTCALL, f->row->signature};
    if (!(f->words = strdup(f->row->signature)))
        PyErr_NoMemory();
    if (!f->words || !parse(f))
        return -1;
    gpy_auto PyObject *capsule = PyCapsule_New(f, ROW_CAPSULE, NULL);
    gpy_auto PyObject *callable = capsule ? PyCFunction_New(&f->definition, capsule) : NULL;
    return PyModule_AddObjectRef(module, f->row->name, callable);
}

int gpy_add_table_functions(PyObject *module)
{
    static function *functions; /* They last as long as the process. */
    size_t count = 1;

    while (gpy_rows[count].name)
        count++;
    if (!(functions = calloc(count, sizeof *functions))) {
        PyErr_NoMemory();
        return -1;
    }
    for (size_t i = 0; i < count; i++) {
        functions[i].row = &gpy_rows[i];
        if (add_function(module, &functions[i]) < 0)
            return -1;
    }
    return 0;
}
