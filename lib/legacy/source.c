#include "config.h"

#include "source.h"

#include "lib/legacy/cluda/embedded.h"

#include <stdlib.h>
#include <string.h>

bool gpi_ga_begin_text(gpi_ga_text *text)
{
    text->data = NULL;
    text->file = open_memstream(&text->data, &text->bytes);
    return text->file != NULL;
}

char *gpi_ga_end_text(gpi_ga_text *text)
{
    if (!text->file)
        return NULL;
    bool failed = ferror(text->file);
    if (fclose(text->file) == 0 && !failed)
        return text->data;
    free(text->data);
    return NULL;
}

/* What follows blanks and then `word`; NULL if `text` is, or has something else. */
static const char *after(const char *text, const char *word)
{
    text = text ? text + strspn(text, " \t") : NULL;
    return text && strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

/* The end of the directive if the line includes cluda.h, or else NULL. */
static const char *after_directive(const char *line)
{
    const char *name = after(after(line, "#"), "include"), *end = after(name, "\"cluda.h\"");
    return end ? end : after(name, "<cluda.h>");
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static void write_cluda(FILE *file, const gpucontext *ctx, size_t warp_size)
{
    fputs("#line 1 \"cluda.h\"\n#define CLUDA_H\n", file);
    if (warp_size > 0)
        fprintf(file, "#define GA_WARP_SIZE %zu\n", warp_size);
    fputs(ctx->is_cuda ? gpi_embedded_prelude_cu : gpi_embedded_prelude_cl, file);
    fputs(gpi_embedded_words_h, file);
    fputs(gpi_embedded_atomics_h, file);
}

int gpi_ga_expand(const char *operation, gpucontext *ctx, const char *name, const char *code,
                  const char *later, char **source)
{
    bool includes = later != NULL;
    size_t warp_size = 0;
    gpi_ga_text text;
    int err;

    /* OpenCL tells it only of a compiled kernel, which takes time. */
    if (ctx->is_opencl &&
        (strstr(code, "GA_WARP_SIZE") || (later && strstr(later, "GA_WARP_SIZE"))) &&
        (err = gpi_ga_device_limit(ctx, GPA_LIMIT_GROUP_MULTIPLE, &warp_size)))
        return err;
    for (const char *line = code; *line && !includes; line = next_line(line))
        includes = after_directive(line) != NULL;

    if (gpi_ga_begin_text(&text)) {
        if (includes)
            write_cluda(text.file, ctx, warp_size);
        fprintf(text.file, "#line 1 \"%s\"\n", name);
        for (const char *line = code; *line; line = next_line(line)) {
            const char *end = after_directive(line), *kept = end ? end : line;
            fwrite(kept, 1, (size_t)(next_line(line) - kept), text.file);
        }
    }
    return (*source = gpi_ga_end_text(&text)) ? GA_NO_ERROR : gpi_ga_fail_memory(ctx, operation);
}
