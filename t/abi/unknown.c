/* Room to grow: a flag or an enumerator that a later release may define is refused by this one. */
#include "t/harness.h"

#define FLAG (1U << 30)
#define ENUMERATOR 100

#define REFUSES_FLAG(call) CHECK_FAILS(call, GPA_ERROR_VALUE, "unknown flags 0x40000000")
#define REFUSES_ENUMERATOR(call) CHECK_FAILS(call, GPA_ERROR_VALUE, "100")

static gpa_array *matrix(gpa_context *context)
{
    return keep(gpa_eye(context, GPA_FLOAT32, 2, 2, 0));
}

static void reductions_refuse_an_unknown_flag(gpa_context *context)
{
    gpa_array *(*const plain[])(gpa_array *, int, const int *, unsigned) = {
        gpa_sum,     gpa_prod,      gpa_min,       gpa_max,      gpa_argmin,
        gpa_argmax,  gpa_any,       gpa_all,       gpa_mean,     gpa_median,
        gpa_nansum,  gpa_nanprod,   gpa_nanmin,    gpa_nanmax,   gpa_count_nonzero,
        gpa_nanmean, gpa_nanmedian, gpa_nanargmin, gpa_nanargmax};
    gpa_array *(*const with_number[])(gpa_array *, int, const int *, double, unsigned) = {
        gpa_var, gpa_std, gpa_nanvar, gpa_nanstd, gpa_vector_norm};
    gpa_array *x = matrix(context), *q = keep(gpa_float(0.5));

    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        REFUSES_FLAG(plain[i](x, GPA_ALL_AXES, FLAG));
    for (size_t i = 0; i < sizeof with_number / sizeof *with_number; i++)
        REFUSES_FLAG(with_number[i](x, GPA_ALL_AXES, 1, FLAG));
    REFUSES_FLAG(gpa_quantile(x, q, GPA_ALL_AXES, GPA_QUANTILE_LINEAR, FLAG));
    REFUSES_FLAG(gpa_nanquantile(x, q, GPA_ALL_AXES, GPA_QUANTILE_LINEAR, FLAG));
}

static void scans_sorts_and_sets_refuse_an_unknown_flag(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 2), *a = NULL, *b = NULL;

    REFUSES_FLAG(gpa_cumulative_sum(x, 0, GPA_NO_DTYPE, FLAG));
    REFUSES_FLAG(gpa_cumulative_prod(x, 0, GPA_NO_DTYPE, FLAG));
    REFUSES_FLAG(gpa_nancumsum(x, 0, GPA_NO_DTYPE, FLAG));
    REFUSES_FLAG(gpa_nancumprod(x, 0, GPA_NO_DTYPE, FLAG));
    REFUSES_FLAG(gpa_sort(x, 0, FLAG));
    REFUSES_FLAG(gpa_argsort(x, 0, FLAG));
    REFUSES_FLAG(gpa_top_k(x, 1, 0, FLAG, &a, &b));
    REFUSES_FLAG(gpa_unique_values(x, FLAG));
    REFUSES_FLAG(gpa_unique_all(x, FLAG, &a, &b, NULL, NULL));
    REFUSES_FLAG(gpa_unique_counts(x, FLAG, &a, &b));
    REFUSES_FLAG(gpa_unique_inverse(x, FLAG, &a, &b));
    REFUSES_FLAG(gpa_isin(x, x, FLAG));
    REFUSES_FLAG(gpa_histogram(x, x, NULL, FLAG));
    REFUSES_FLAG(gpa_meshgrid(GPA_ARRAYS(x), FLAG, &a));
}

static void linear_algebra_refuses_an_unknown_flag(gpa_context *context)
{
    gpa_array *x = matrix(context), *a = NULL, *b = NULL;

    REFUSES_FLAG(gpa_cholesky(x, FLAG));
    REFUSES_FLAG(gpa_qr(x, FLAG, &a, &b));
    REFUSES_FLAG(gpa_eigh(x, FLAG, &a, &b));
    REFUSES_FLAG(gpa_eigvalsh(x, FLAG));
    REFUSES_FLAG(gpa_svd(x, FLAG, &a, &b, NULL));
    REFUSES_FLAG(gpa_pinv(x, NULL, FLAG));
    REFUSES_FLAG(gpa_matrix_rank(x, NULL, FLAG));
    REFUSES_FLAG(gpa_lstsq(x, x, NULL, FLAG, &a, NULL, NULL, NULL));
    REFUSES_FLAG(gpa_matrix_norm(x, GPA_NORM_1, FLAG));
}

static void layers_refuse_an_unknown_flag(gpa_context *context)
{
    const gpa_conv_options options = {.flags = FLAG};
    const gpa_pool_window window = {.ndim = 1, .size = {1}, .flags = FLAG};
    gpa_array *x = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(1, 1, 1)));

    REFUSES_FLAG(gpa_gelu(x, FLAG));
    REFUSES_FLAG(gpa_gelu_backward(x, x, FLAG));
    REFUSES_FLAG(gpa_conv(x, x, NULL, &options));
    REFUSES_FLAG(gpa_conv_transpose(x, x, NULL, &options));
    REFUSES_FLAG(gpa_conv_backward_input(x, x, GPA_SHAPE(1, 1, 1), &options));
    REFUSES_FLAG(gpa_conv_backward_bias(x, &options));
    REFUSES_FLAG(gpa_max_pool(x, &window, NULL));
    REFUSES_FLAG(gpa_avg_pool_backward(x, GPA_SHAPE(1, 1, 1), &window));
}

static void kernels_and_sharing_refuse_an_unknown_flag(gpa_context *context)
{
    const gpa_reduction sum = {"f32", "value = 0", "value = 1", "value += other", "y = value"};
    const gpa_parameter y = GPA_OUT("y", GPA_FLOAT32);
    gpa_array *x = matrix(context);
    gpa_ipc_handle handle;
    float memory = 0;

    REFUSES_FLAG(gpa_elementwise_kernel(context, "k", 1, &y, "y = 1", NULL, FLAG));
    REFUSES_FLAG(gpa_reduction_kernel(context, "k", 1, &y, &sum, NULL, FLAG));
    REFUSES_FLAG(gpa_whole_kernel(context, "k", 1, &y, "", NULL, FLAG));
    REFUSES_FLAG(gpa_native_kernel(context, "k", 1, &y, "", FLAG));
    REFUSES_FLAG(gpa_event_record(context, FLAG));
    REFUSES_FLAG(gpa_profile_start(0, FLAG));
    REFUSES_FLAG(gpa_to_dlpack(x, NULL, FLAG));
    REFUSES_FLAG(gpa_ipc_export(x, FLAG, &handle));
    REFUSES_FLAG(
        gpa_wrap_memory(context, GPA_FLOAT32, 0, NULL, NULL, &memory, 0, FLAG, NULL, NULL));
    REFUSES_FLAG(gpa_wrap_buffer(context, &memory, FLAG));
    REFUSES_FLAG(gpa_context_from_native("opencl", &memory, FLAG));
}

static void an_unknown_enumerator_is_refused(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 2);
    gpa_comm *comm = keep(gpa_comm_world(context, 0));

    CHECK_FAILS(gpa_astype(x, ENUMERATOR), GPA_ERROR_DTYPE, "100");
    REFUSES_ENUMERATOR(gpa_slice(x, 1, &(gpa_index){.kind = ENUMERATOR}));
    REFUSES_ENUMERATOR(gpa_getitem(x, 1, &(gpa_index){.kind = ENUMERATOR}));
    REFUSES_ENUMERATOR(gpa_expr("x", "x", 1, &(gpa_value){.kind = ENUMERATOR}));
    REFUSES_ENUMERATOR(gpa_pad(x, GPA_INTS(1), ENUMERATOR));
    REFUSES_ENUMERATOR(gpa_searchsorted(x, x, ENUMERATOR, NULL));
    REFUSES_ENUMERATOR(gpa_quantile(x, keep(gpa_int(1)), GPA_ALL_AXES, ENUMERATOR, 0));
    REFUSES_ENUMERATOR(gpa_matrix_norm(matrix(context), ENUMERATOR, 0));
    REFUSES_ENUMERATOR(gpa_fft(x, GPA_NONE, 0, ENUMERATOR));
    REFUSES_ENUMERATOR(gpa_rescale(x, GPA_SHAPE(4), NULL, ENUMERATOR));
    REFUSES_ENUMERATOR(gpa_cross_entropy(x, x, NULL, GPA_NONE, 0, ENUMERATOR));
    REFUSES_ENUMERATOR(gpa_comm_all_reduce(comm, x, ENUMERATOR));
    REFUSES_ENUMERATOR(gpa_context_set_waiting(context, ENUMERATOR));
    CHECK_INT(gpa_context_stat(context, ENUMERATOR), -1);
    CHECK_INT(gpa_context_capacity(context, ENUMERATOR), -1);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(reductions_refuse_an_unknown_flag),
        TEST(scans_sorts_and_sets_refuse_an_unknown_flag),
        TEST(linear_algebra_refuses_an_unknown_flag),
        TEST(layers_refuse_an_unknown_flag),
        TEST(kernels_and_sharing_refuse_an_unknown_flag),
        TEST(an_unknown_enumerator_is_refused),
    };
    return RUN_ONCE(tests, argc, argv);
}
