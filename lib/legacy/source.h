/* Callers' device code, and the "cluda.h" that it may include. */
#ifndef GPI_LEGACY_SOURCE_H
#define GPI_LEGACY_SOURCE_H

#include "context.h"

/* Text that grows. Write to `file`, unless it is NULL, and then call gpi_ga_end_text(). */
typedef struct gpi_ga_text {
    FILE *file;
    char *data;
    size_t bytes;
} gpi_ga_text;

bool gpi_ga_begin_text(gpi_ga_text *text);

/* The text, from malloc; NULL if memory ran out. */
char *gpi_ga_end_text(gpi_ga_text *text);

/* Sets `*source`, from malloc, to `code` with cluda.h before it if it asks for that. Compilers have
 * no include path, so the directive goes. `later` is NULL, or code that will follow and always has
 * the header. A compiler's log calls the code `name`. */
int gpi_ga_expand(const char *operation, gpucontext *ctx, const char *name, const char *code,
                  const char *later, char **source);

#endif
