/* The places where a BLAS library needs care from its module. The operands are uploaded and reach
 * the library as they are, so cuda.sh runs this on the stand-in cuBLAS too. */
#include "t/harness.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WATCHDOG_SECONDS 30

typedef struct product {
    int64_t batch, m, n, k;
} product;

/* Small whole numbers, so that every product is exact. */
static float element(int64_t index)
{
    return (float)(index % 7 + index % 11 - 8);
}

static float not_a_number(int64_t index)
{
    (void)index;
    return NAN;
}

static gpa_array *stack_of(gpa_context *context, int64_t count, int64_t rows, int64_t columns,
                           float (*value)(int64_t))
{
    float *data = malloc(count * rows * columns * sizeof *data);
    if (!data)
        abort();
    for (int64_t i = 0; i < count * rows * columns; i++)
        data[i] = value(i);
    gpa_array *x = gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(count, rows, columns), data);
    free(data);
    return x;
}

static int64_t count_wrong(const float *c, product p)
{
    int64_t wrong = 0;
    /* A prime step samples large results in every row and column position. */
    int64_t total = p.batch * p.m * p.n, step = p.k > 100 ? 101 : 1;
    for (int64_t at = 0; at < total; at += step) {
        int64_t matrix = at / (p.m * p.n), row = at / p.n % p.m, column = at % p.n;
        float sum = 0;
        for (int64_t i = 0; i < p.k; i++)
            sum += element(((1 + 2 * matrix) * p.m + row) * p.k + i) * element(i * p.n + column);
        wrong += c[at] != 2 * sum;
    }
    return wrong;
}

/* c = 2 * a[1::2] @ b over NaNs, with one b for the whole batch. */
static bool multiplies_rightly(gpa_context *context, product p)
{
    gpa_auto gpa_array *whole = stack_of(context, 2 * p.batch, p.m, p.k, element);
    gpa_auto gpa_array *a = gpa_slice(whole, GPA_INDEX(GPA_STEP(1, GPA_NONE, 2)));
    gpa_auto gpa_array *b = stack_of(context, 1, p.k, p.n, element);
    gpa_auto gpa_array *c = stack_of(context, p.batch, p.m, p.n, not_a_number);
    size_t bytes = p.batch * p.m * p.n * sizeof(float);
    float *result = malloc(bytes);
    bool right = result && CHECK_OK(gpa_gemm(2, a, b, 0, c)) &&
                 CHECK_OK(gpa_to_host(c, result, bytes)) && CHECK_INT(count_wrong(result, p), 0);
    free(result);
    return right;
}

static void a_batch_longer_than_a_grid_dimension(gpa_context *context)
{
    CHECK(multiplies_rightly(context, (product){70000, 2, 3, 4}));
}

/* CLBlast's batched routine gets this wrong for large matrices that need no padding. On a device
 * that it has no tuning for, large starts at 896. */
static void large_matrices_keep_their_offset_and_batch_stride(gpa_context *context)
{
    CHECK(multiplies_rightly(context, (product){2, 896, 896, 896}));
}

/* Large enough for the BLAS to use its threads. */
static const product threaded = {1, 300, 300, 300};
static atomic_bool forks_done;

static void *multiply_until_forks_are_done(void *context)
{
    gpa_auto gpa_array *x = stack_of(context, 1, threaded.m, threaded.m, element);
    while (!forks_done) {
        gpa_auto gpa_array *y = gpa_matmul(x, x);
        if (!CHECK_OK(gpa_evaluate(GPA_ARRAYS(y))))
            break;
    }
    return NULL;
}

static void host_products_survive_a_fork_in_their_midst(gpa_context *context)
{
    if (!is_cpu(context)) {
        skip("only the CPU works after a fork");
        return;
    }
    alarm(WATCHDOG_SECONDS);
    CHECK(multiplies_rightly(context, threaded));
    pthread_t thread;
    if (!CHECK_INT(pthread_create(&thread, NULL, multiply_until_forks_are_done, context), 0))
        return;
    for (int i = 0; i < 10; i++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0) {
            alarm(WATCHDOG_SECONDS);
            _exit(multiplies_rightly(context, threaded) ? 0 : 1);
        }
        CHECK(child > 0 && waitpid(child, &status, 0) == child);
        CHECK_INT(status, 0);
    }
    forks_done = true;
    pthread_join(thread, NULL);
    CHECK(multiplies_rightly(context, threaded));
    alarm(0);
}

static const test tests[] = {
    TEST(a_batch_longer_than_a_grid_dimension),
    TEST(large_matrices_keep_their_offset_and_batch_stride),
    TEST(host_products_survive_a_fork_in_their_midst),
};

int main(int argc, char **argv)
{
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
