#include "config.h"

#include "ops/conv/pass.h"

#include <math.h>

enum {
    SIDE = 6,
    WINDOW = 3,
    PLACES = SIDE - WINDOW + 1
};

/* Far above the rounding of any algorithm, and far below one term of a sum. */
#define TOLERANCE 0.01

static float expected_at(const float *image, const float *filter, int place)
{
    float sum = 0;

    for (int t = 0; t < WINDOW * WINDOW; t++)
        sum +=
            filter[t] * image[(place / PLACES + t / WINDOW) * SIDE + place % PLACES + t % WINDOW];
    return sum;
}

/* Not gpa_conv(), which would pass through matrix products if the library declined. */
gpa_status gpi_conv_selftest(gpa_context *context)
{
    const gpi_conv_axis none = {{1, 1, 1}, 1, 1, 0}, side = {{SIDE, WINDOW, PLACES}, 1, 1, 0};
    float image[SIDE * SIDE], got[PLACES * PLACES];

    for (int i = 0; i < SIDE * SIDE; i++)
        image[i] = (float)(5 * i % 7 + 1);
    gpa_auto gpa_array *x =
        gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(1, 1, 1, SIDE, SIDE), image);
    gpa_auto gpa_array *w =
        gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(1, 1, 1, WINDOW, WINDOW), image);
    gpi_conv_pass pass = {
        .operation = "selftest",
        .context = context,
        .problem = {GPI_CONV_Y, GPA_FLOAT32, .batch = 1, .groups = 1, .inputs = 1, .outputs = 1,
                    .axes = {none, side, side}},
        .tensors = {x, w},
    };
    gpa_auto gpa_array *y = x && w ? gpi_conv_by_vendor_only(&pass) : NULL;
    gpa_status status = gpa_to_host(y, got, sizeof got);

    for (int i = 0; status == GPA_OK && i < PLACES * PLACES; i++)
        if (!(fabsf(got[i] - expected_at(image, image, i)) < TOLERANCE))
            return gpi_fail(GPA_ERROR_DEVICE,
                            "selftest: a convolution gave a wrong result: element %d is %g instead "
                            "of %g",
                            i, got[i], expected_at(image, image, i));
    return status;
}
