/* The table of library functions. python/README.md describes its rows, which are in functions/. */
#include "call.h"

/* Argument i, as the library takes it. */
#define ARRAY(i) in[i].array
#define OPTIONAL(i) (in[i].array ? &in[i].array : NULL)
#define HANDLE(i) in[i].handle
#define INT(i) in[i].integer
#define AXIS(i) ((int)in[i].integer)
#define FLAGS(i) ((unsigned)in[i].integer)
#define FLAG(i, bit) (in[i].integer ? (unsigned)(bit) : 0u)
#define DTYPE(i) ((gpa_dtype)in[i].integer)
#define FLOAT(i) in[i].real
#define TEXT(i) in[i].text
#define COUNT(i) in[i].count
#define ITEMS(i) in[i].items
#define LIST(i) COUNT(i), ITEMS(i)
#define INDEX(i) ((gpy_index *)ITEMS(i))->count, ((gpy_index *)ITEMS(i))->items

/* Where result i goes. */
#define OUT(i) (&out[i].array)
#define OUT_LIST(i, count) gpy_make_room(&out[i], count, sizeof(gpa_array *))
#define OUT_BYTES(i, count) gpy_make_room(&out[i], count, 1)

static gpa_status keep_handle(gpy_slot *out, void *handle)
{
    out->handle = handle;
    return handle ? GPA_OK : gpa_error_status();
}

#define DEFINE(name, ...)                                                                          \
    static gpa_status call_##name(__attribute__((unused)) gpy_slot *in,                            \
                                  __attribute__((unused)) gpy_slot *out)                           \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }
#define FUNCTION(name, signature, call) DEFINE(name, return keep_handle(out, call))
#define PROCEDURE(name, signature, call) DEFINE(name, return (call))
#define QUERY(name, signature, member, call) DEFINE(name, out->member = call; return GPA_OK)
#include "functions/all.def"
#undef FUNCTION
#undef PROCEDURE
#undef QUERY

#define FUNCTION(name, signature, ...) {#name, signature, call_##name},
#define PROCEDURE FUNCTION
#define QUERY FUNCTION
const gpy_row gpy_rows[] = {
#include "functions/all.def"
    {0},
};
