/* What the tests of interop share. Nothing here runs a kernel, so it works on the stand-in driver.
 */
#ifndef T_INTEROP_SUPPORT_H
#define T_INTEROP_SUPPORT_H

#include "t/harness.h"

/* A kept context on the same device, with a stream of its own. */
gpa_context *sibling_of(gpa_context *context);

/* A kept vector of int32 on the device, or in memory that is pinned for it. */
#define INTS(context, ...) ints_of(context, GPA_LIST(int32_t, __VA_ARGS__))
#define PINNED_INTS(context, ...) pinned_ints_of(context, GPA_LIST(int32_t, __VA_ARGS__))

gpa_array *ints_of(gpa_context *context, int count, const int32_t *values);
gpa_array *pinned_ints_of(gpa_context *context, int count, const int32_t *values);

/* A kept array in `context` that wraps the memory of `x`, with its shape and strides. */
gpa_array *alias_of(gpa_array *x, gpa_context *context, unsigned flags);

/* A gpa_release_function that adds 1 to an int. */
void count_release(void *counter);

/* Holds up later work on a context's stream, so that a missing wait shows. It opens by itself after
 * `milliseconds`. On the CPU and the stand-in driver it is open from the start. */
typedef struct gate gate;

enum {
    BRIEFLY = 150,
    UNTIL_OPENED = 10000
};

gate *close_gate(gpa_context *context, int milliseconds);

/* False if the gate has held work up and has opened since. */
bool gate_has_held(const gate *g);

/* True while work is being held up. */
bool gate_is_closed(const gate *g);

/* Opens the gate if it is still closed, and frees it. */
void open_gate(gate *g);

#endif
