/* The start of every program: the portable code of lib/kernels that its kernel uses. */
#ifndef GPI_CODEGEN_PREAMBLE_H
#define GPI_CODEGEN_PREAMBLE_H

#include "core/module_abi.h"
#include "core/op.h"
#include "core/text.h"

typedef struct gpi_needs {
    bool wide; /* `idx` has 64 bits. */
    int width; /* Of the packs that it loads and stores, beside those of one element. */
    bool exchanges_indices;           /* exchange.h for `idx`. */
    bool bundles;                     /* bundles.cl. */
    bool random;                      /* philox.h. */
    bool value[GPA_DTYPE_COUNT];      /* Packs. */
    bool arithmetic[GPA_DTYPE_COUNT]; /* integer.h, real.h or the complex headers. */
    bool reduction[GPA_DTYPE_COUNT];  /* With those, exchange.h and compensated.h. */
    bool variates[GPA_DTYPE_COUNT];   /* With those and philox.h, variates.h. */
    bool function[GPA_DTYPE_COUNT][GPI_OP_COUNT];
} gpi_needs;

typedef struct gpi_name {
    char text[48];
} gpi_name;

/* Asks for an operation's scalar code, as a function such as op_add_f32(). */
void gpi_need_function(gpi_needs *n, gpi_opcode op, gpa_dtype dtype);
gpi_name gpi_function_name(gpi_opcode op, gpa_dtype dtype);

/* Whether bundles.cl has that function for GPI_BUNDLE points at once, with `bundle_` in front. */
#define GPI_BUNDLE 8
bool gpi_has_bundle(gpi_opcode op, gpa_dtype dtype);

void gpi_write_preamble(gpi_text *text, gpi_dialect dialect, const gpi_needs *n);

#endif
