/* What the libFuzzer targets share. Each aborts if the library breaks a promise. */
#ifndef T_FUZZ_FUZZ_H
#define T_FUZZ_FUZZ_H

#include <gpuarray.h>

/* libFuzzer's entry point. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A context on "cpu" with little memory, borrowed. */
gpa_context *fuzz_context(void);

/* The input as a string, or as the path of a file. Each lasts until the next call. */
const char *as_text(const uint8_t *data, size_t size);
const char *as_file(const uint8_t *data, size_t size);

/* Takes a call's result. NULL must come with a message, and a small array must be printable. */
void examine(gpa_array *x);

/* The same for any call that may have failed. It clears the error. */
void examine_outcome(bool succeeded);

/* No device memory may be in use. */
void end_input(void);

#endif
