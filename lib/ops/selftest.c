/* The operands are small whole numbers, so that every device must give exactly the host's result.
 */
#include <config.h>

#include "core/abi/zlib.h"
#include "core/context.h"
#include "core/error.h"
#include "ops/blas.h"
#include "ops/comm/start.h"
#include "ops/conv/pass.h"
#include "ops/fft/selftest.h"
#include "ops/linalg/site.h"
#include "ops/sort/rows.h"

#include <gpuarray.h>
#include <string.h>

/* Odd sizes leave a partial vector and a partial tile. */
enum {
    ROWS = 37,
    COLUMNS = 29,
    SIZE = ROWS * COLUMNS
};

static float element(int row, int column)
{
    return (float)((3 * row + 5 * column) % 17 + 1);
}

static gpa_array *make_operand(gpa_context *context)
{
    float values[SIZE];

    for (int i = 0; i < SIZE; i++)
        values[i] = element(i / COLUMNS, i % COLUMNS);
    return gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(ROWS, COLUMNS), values);
}

static gpa_status compare(const char *what, gpa_array *result, const float *expected, int count)
{
    float got[SIZE];
    gpa_status status = gpa_to_host(result, got, count * sizeof *got);

    for (int i = 0; status == GPA_OK && i < count; i++)
        if (got[i] != expected[i])
            return gpi_fail(GPA_ERROR_DEVICE,
                            "selftest: %s gave a wrong result: element %d is %g instead of %g",
                            what, i, got[i], expected[i]);
    return status;
}

static gpa_status test_kernels(gpa_array *x)
{
    float expected[ROWS] = {0};

    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            expected[row] += element(row, column) * element(row, column) + element(row, column);
    gpa_auto gpa_array *square = gpa_multiply(x, x);
    gpa_auto gpa_array *terms = gpa_add(square, x);
    gpa_auto gpa_array *sums = gpa_sum(terms, GPA_AXES(1), 0);
    return compare("a fused sum", sums, expected, ROWS);
}

/* Not gpa_matmul(), which would pass through the portable kernel if the library declined. */
static gpa_status test_blas(gpa_array *x)
{
    float expected[COLUMNS * COLUMNS] = {0};

    for (int i = 0; i < COLUMNS * COLUMNS; i++)
        for (int row = 0; row < ROWS; row++)
            expected[i] += element(row, i / COLUMNS) * element(row, i % COLUMNS);
    gpa_auto gpa_array *transposed = gpa_matrix_transpose(x);
    gpa_auto gpa_array *product =
        gpa_empty(gpa_context_of(x), GPA_FLOAT32, GPA_SHAPE(COLUMNS, COLUMNS));
    if (!transposed || !product || gpi_blas_multiply(1, transposed, x, 0, product) != GPA_OK)
        return gpa_error_status();
    return compare("a matrix product", product, expected, COLUMNS * COLUMNS);
}

static gpa_status convert(const gpi_zlib *zlib, bool compress, gpi_flow *flow)
{
    gpi_codec *codec;
    gpa_status status = zlib->open(compress, &codec);

    if (status == GPA_OK) {
        status = zlib->step(codec, flow, true);
        zlib->close(codec);
    }
    return status;
}

static gpa_status test_zlib(gpa_array *x, const gpi_zlib *zlib)
{
    float original[SIZE], restored[SIZE] = {0};
    unsigned char packed[sizeof original];
    gpi_flow flow = {(unsigned char *)original, sizeof original, packed, sizeof packed, false};

    if (gpa_to_host(x, original, sizeof original) || convert(zlib, true, &flow))
        return gpa_error_status();
    flow = (gpi_flow){packed, sizeof packed - flow.out_bytes, (unsigned char *)restored,
                      sizeof restored, false};
    if (convert(zlib, false, &flow))
        return gpa_error_status();
    gpa_auto gpa_array *y =
        gpa_from_host(gpa_context_of(x), GPA_FLOAT32, GPA_SHAPE(SIZE), restored);
    return compare("compressing and expanding", y, original, SIZE);
}

/* Over one rank, each of them gives back what it was given. */
static gpa_status test_collectives(gpa_array *x)
{
    float expected[SIZE];

    gpa_auto gpa_comm *comm = gpi_comm_through_module("selftest", gpa_context_of(x));
    gpa_auto gpa_array *sum = gpa_comm_all_reduce(comm, x, GPA_COMM_SUM);
    gpa_auto gpa_array *stack = gpa_comm_all_gather(comm, sum);
    gpa_auto gpa_array *share = gpa_comm_reduce_scatter(comm, stack, GPA_COMM_PROD);
    gpa_auto gpa_array *copy = gpa_comm_broadcast(comm, share, 0);
    gpa_status status = gpa_to_host(x, expected, sizeof expected);
    return status == GPA_OK ? compare("a chain of collectives", copy, expected, SIZE) : status;
}

static const gpi_module *find_module(const gpa_module_info *info, const gpa_device_info *device)
{
    const gpi_module_state *state = gpi_module_of(info);

    if (!state)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "selftest: the module is not from gpa_module_at()");
    if (strcmp(info->backend, device->backend) != 0)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "selftest: the %s module does not serve %s",
                             info->name, device->name);
    if (!state->module)
        return GPI_FAIL_NULL(GPA_ERROR_NO_DEVICE, "selftest: %s", state->info.problem);
    return state->module;
}

gpa_status gpa_selftest(gpa_context *context, const gpa_module_info *module)
{
    const gpi_module *found = NULL;

    if (!context)
        return gpi_fail_null_handle("selftest");
    if (module && !(found = find_module(module, gpa_context_device(context))))
        return gpa_error_status();

    gpa_auto gpa_array *x = make_operand(context);
    if (!x)
        return gpa_error_status();
    if (!found || found->backend)
        return test_kernels(x);
    if (found->dnn)
        return gpi_conv_selftest(context);
    if (found->transport)
        return test_collectives(x);
    if (found->fft)
        return gpi_fft_selftest(context);
    if (found->sort)
        return gpi_sort_selftest(context);
    if (found->solver)
        return gpi_solver_selftest(context);
    return found->blas ? test_blas(x) : test_zlib(x, found->zlib);
}
