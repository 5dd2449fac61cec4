#include <config.h>

#include "io/floats.h"

#include "io/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NumPy's defaults: the most digits after the point in an array, the least magnitude that is
 * written without an exponent, and the widest ratio of magnitudes that shares a column without. */
#define MAX_FRACTION 8
#define LEAST_POSITIONAL 1e-4
#define WIDEST_RATIO 1e3

static int larger(int a, int b)
{
    return a > b ? a : b;
}

/* `count` may be negative. */
static void word_repeat(gpi_word *word, char c, int count)
{
    for (; count > 0 && word->length < (int)sizeof word->text; count--)
        word->text[word->length++] = c;
}

void gpi_word_puts(gpi_word *word, const char *string)
{
    for (; *string; string++)
        word_repeat(word, *string, 1);
}

/* The least magnitude that is too large to write without an exponent. */
static double positional_limit(gpa_dtype dtype, bool alone)
{
    if (dtype == GPA_FLOAT64)
        return alone ? 1e16 : 1e8;
    return dtype == GPA_FLOAT32 ? 1e6 : 1e3;
}

static const char *sign_of(double value, bool plus)
{
    return signbit(value) && !isnan(value) ? "-" : plus ? "+" : "";
}

/* How many digits stand before the point, and after it. */
static int whole_digits(const gpi_decimal *decimal, bool scientific)
{
    return scientific ? 1 : larger(decimal->exponent + 1, 1);
}

static int fraction_digits(const gpi_decimal *decimal, bool scientific)
{
    return larger(decimal->count - 1 - (scientific ? 0 : decimal->exponent), 0);
}

/* Appends the digits for the powers of ten from `high` down to `low`. */
static void put_digits(gpi_word *word, const gpi_decimal *decimal, bool scientific, int high,
                       int low)
{
    for (int power = high; power >= low; power--) {
        int i = (scientific ? 0 : decimal->exponent) - power;

        word_repeat(word, (char)(i >= 0 && i < decimal->count ? decimal->digits[i] : '0'), 1);
    }
}

static void put_exponent(gpi_word *word, int exponent, int width)
{
    char text[16];

    snprintf(text, sizeof text, "e%+0*d", width + 1, exponent);
    gpi_word_puts(word, text);
}

static gpi_decimal column_digits(const gpi_float_column *column, double magnitude)
{
    gpi_decimal decimal = gpi_decimal_shortest(magnitude, column->dtype);
    int excess = fraction_digits(&decimal, column->scientific) - MAX_FRACTION;

    return excess > 0 ? gpi_decimal_rounded(magnitude, decimal.count - excess) : decimal;
}

/* NumPy makes these comparisons in the array's own precision. */
static bool needs_exponents(const char *data, size_t count, size_t stride, gpa_dtype dtype)
{
    double least = INFINITY, most = 0;

    for (size_t i = 0; i < count; i++) {
        double magnitude = fabs(gpi_read_float(data + i * stride, dtype));

        if (isfinite(magnitude) && magnitude > 0) {
            least = fmin(least, magnitude);
            most = fmax(most, magnitude);
        }
    }
    return most >= positional_limit(dtype, false) ||
           least < gpi_round_to_dtype(LEAST_POSITIONAL, dtype) ||
           gpi_round_to_dtype(most / least, dtype) > WIDEST_RATIO;
}

/* The width of the point and of all that follows it. */
static int tail_width(const gpi_float_column *column)
{
    return 1 + column->fraction_width + (column->scientific ? 2 + column->exponent_width : 0);
}

gpi_float_column gpi_fit_floats(const char *data, size_t count, size_t stride, gpa_dtype dtype,
                                bool plus)
{
    gpi_float_column column = {dtype, plus, needs_exponents(data, count, stride, dtype), 0, 0, 2};
    int nonfinite_width = 0;

    for (size_t i = 0; i < count; i++) {
        double value = gpi_read_float(data + i * stride, dtype);
        int sign = (int)strlen(sign_of(value, plus));

        if (!isfinite(value)) {
            nonfinite_width = larger(nonfinite_width, sign + (int)strlen("inf"));
            continue;
        }
        gpi_decimal decimal = column_digits(&column, fabs(value));
        column.whole_width =
            larger(column.whole_width, sign + whole_digits(&decimal, column.scientific));
        column.fraction_width =
            larger(column.fraction_width, fraction_digits(&decimal, column.scientific));
        if (abs(decimal.exponent) >= 100)
            column.exponent_width = 3;
    }
    column.whole_width = larger(column.whole_width, nonfinite_width - tail_width(&column));
    return column;
}

void gpi_put_float(gpi_word *word, const gpi_float_column *column, double value, const char *suffix)
{
    const char *sign = sign_of(value, column->plus);
    int room = column->whole_width - (int)strlen(sign);
    bool scientific = column->scientific;

    if (!isfinite(value)) {
        word_repeat(word, ' ', room + tail_width(column) - (int)strlen("inf"));
        gpi_word_puts(word, sign);
        gpi_word_puts(word, isnan(value) ? "nan" : "inf");
        gpi_word_puts(word, suffix);
        return;
    }

    gpi_decimal decimal = column_digits(column, fabs(value));
    /* A mantissa fills its column with true digits, not with zeros. */
    if (scientific && decimal.count <= column->fraction_width)
        decimal = gpi_decimal_rounded(fabs(value), 1 + column->fraction_width);
    int whole = whole_digits(&decimal, scientific);
    int fraction = scientific ? column->fraction_width : fraction_digits(&decimal, false);

    word_repeat(word, ' ', room - whole);
    gpi_word_puts(word, sign);
    put_digits(word, &decimal, scientific, whole - 1, 0);
    gpi_word_puts(word, ".");
    put_digits(word, &decimal, scientific, -1, -fraction);
    if (scientific)
        put_exponent(word, decimal.exponent, column->exponent_width);
    gpi_word_puts(word, suffix);
    word_repeat(word, ' ', column->fraction_width - fraction);
}

void gpi_put_lone_float(gpi_word *word, gpa_dtype dtype, double value, bool plus,
                        const char *whole_suffix)
{
    double magnitude = fabs(value);

    gpi_word_puts(word, sign_of(value, plus));
    if (!isfinite(value)) {
        gpi_word_puts(word, isnan(value) ? "nan" : "inf");
        return;
    }

    gpi_decimal decimal = gpi_decimal_shortest(magnitude, dtype);
    bool scientific = magnitude >= positional_limit(dtype, true) ||
                      (magnitude > 0 && magnitude < LEAST_POSITIONAL);
    int fraction = fraction_digits(&decimal, scientific);

    put_digits(word, &decimal, scientific, whole_digits(&decimal, scientific) - 1, 0);
    gpi_word_puts(word, fraction > 0 ? "." : scientific ? "" : whole_suffix);
    put_digits(word, &decimal, scientific, -1, -fraction);
    if (scientific)
        put_exponent(word, decimal.exponent, 2);
}
