/* Floats as NumPy writes them, alone and in the columns of an array. `dtype` is a real float type.
 */
#ifndef GPI_IO_FLOATS_H
#define GPI_IO_FLOATS_H

#include <gpuarray/dtype.h>

/* The text of one element. The longest, a complex128 alone, takes 51 bytes. */
typedef struct gpi_word {
    int length;
    char text[64];
} gpi_word;

void gpi_word_puts(gpi_word *word, const char *string);

/* The notation and widths in which all of an array's floats line up. */
typedef struct gpi_float_column {
    gpa_dtype dtype;
    bool plus; /* Whether positive numbers show their sign. */
    bool scientific;
    int whole_width, fraction_width, exponent_width;
} gpi_float_column;

/* The column for `count` floats that lie `stride` bytes apart. */
gpi_float_column gpi_fit_floats(const char *data, size_t count, size_t stride, gpa_dtype dtype,
                                bool plus);

/* Appends one of the column's floats, with `suffix` before its padding. */
void gpi_put_float(gpi_word *word, const gpi_float_column *column, double value,
                   const char *suffix);

/* Appends a float with all the digits that it needs. `whole_suffix` follows a whole number. */
void gpi_put_lone_float(gpi_word *word, gpa_dtype dtype, double value, bool plus,
                        const char *whole_suffix);

#endif
