/* Calls of library functions that are rows of a table. python/README.md describes the rows. */
#ifndef GPY_CALL_H
#define GPY_CALL_H

#include "binding.h"

#define GPY_MOST_ARGUMENTS 20
#define GPY_MOST_RESULTS 6

/* One converted argument, or one result. */
typedef struct gpy_slot {
    union {
        gpa_array *array;
        void *handle;
        int64_t integer;
        double real;
        const char *text;
    };
    /* For a list. `items` is from malloc(). */
    int count;
    bool starved; /* There was no memory for a result's items. */
    void *items;
} gpy_slot;

typedef struct gpy_row {
    const char *name, *signature;
    /* Runs without the GIL. */
    gpa_status (*call)(gpy_slot *in, gpy_slot *out);
} gpy_row;

/* It ends with a row that has no name. */
extern const gpy_row gpy_rows[];

/* A word that a signature may have before its arrow. */
typedef struct gpy_argument_kind {
    const char *word;
    /* `context` is that of the call's first array, or NULL. A failure may leave items to clear. */
    bool (*convert)(PyObject *object, gpa_context *context, gpy_slot *slot);
    void (*clear)(gpy_slot *slot); /* May be NULL. */
} gpy_argument_kind;

/* A word that it may have after. */
typedef struct gpy_result_kind {
    const char *word;
    /* Takes what the slot owns, even if it fails. `parent` is the call's first argument or NULL. */
    PyObject *(*wrap)(gpy_slot *slot, PyObject *parent);
} gpy_result_kind;

/* Each ends with a kind that has no word. */
extern const gpy_argument_kind gpy_argument_kinds[];
extern const gpy_result_kind gpy_result_kinds[];

/* adapters.c */

/* Zeroed items for a result. The library refuses the NULL that a failure gives, and the call then
 * raises MemoryError. */
void *gpy_make_room(gpy_slot *slot, int64_t count, size_t size);

/* Fills `room`, which holds GPA_MAX_PARAMETERS, from three slots: names, dtypes and kinds. It gives
 * NULL, which the library refuses, if they do not fit. */
const gpa_parameter *gpy_parameters(const gpy_slot *lists, gpa_parameter *room);

gpa_status gpy_cache_path(gpy_slot *result);
gpa_status gpy_rng_save(const gpa_rng *rng, gpy_slot *result);

/* A row's name, device and kind; and its other members, in order. */
gpa_status gpy_profile_label(const gpa_profile *profile, int64_t index, gpy_slot *results);
gpa_status gpy_profile_totals(const gpa_profile *profile, int64_t index, gpy_slot *results);
gpa_status gpy_profile_table(const gpa_profile *profile, gpy_slot *result);

#endif
