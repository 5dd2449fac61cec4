/* BLAS, against loops over the same numbers. They are small integers, which halves hold exactly. */
#include "support.h"

#include <gpuarray/blas.h>
#include <math.h>

#define SIZE 48

/* Three buffers of one type, and what each should hold. */
typedef struct trial {
    int typecode;
    gpudata *a, *b, *c;
    GpuArray *output;
    double x[SIZE], y[SIZE], z[SIZE];
} trial;

/* Where element (row, column) of an operand lies. */
typedef struct place {
    int offset, row, column;
} place;

#define EACH_TYPE(t) for (trial t = {0}; next_type(&(t), ctx);)

#define BLAS(t, name, ...)                                                                         \
    CHECK_DONE((t).typecode == GA_HALF    ? gpublas_h##name(__VA_ARGS__)                           \
               : (t).typecode == GA_FLOAT ? gpublas_s##name(__VA_ARGS__)                           \
                                          : gpublas_d##name(__VA_ARGS__))

/* CLBlast takes long to compile each type, so there `make check` has only floats. */
static bool next_type(trial *t, gpucontext *ctx)
{
    bool all = testing_in_full() || !is_on(ctx, "opencl");

    if (t->typecode)
        check_values(__FILE__, __LINE__, gpuarray_get_type(t->typecode)->cluda_name,
                     gathered(t->output), 0, SIZE, t->z);
    if (t->typecode == (all ? GA_DOUBLE : GA_FLOAT))
        return false;
    t->typecode = t->typecode == GA_FLOAT ? GA_DOUBLE : t->typecode || !all ? GA_FLOAT : GA_HALF;
    for (int i = 0; i < SIZE; i++) {
        t->x[i] = i * 5 % 7 - 3;
        t->y[i] = i * 3 % 5 - 1;
        t->z[i] = i % 4;
    }
    t->a = values(ctx, t->typecode, SIZE, t->x)->data;
    t->b = values(ctx, t->typecode, SIZE, t->y)->data;
    t->output = values(ctx, t->typecode, SIZE, t->z);
    t->c = t->output->data;
    return true;
}

static void expect(trial *t, int m, int n, int k, double alpha, place a, place b, double beta,
                   place c)
{
    for (int row = 0; row < m; row++) {
        for (int column = 0; column < n; column++) {
            double total = 0, *z = &t->z[c.offset + row * c.row + column * c.column];
            for (int i = 0; i < k; i++)
                total += t->x[a.offset + row * a.row + i * a.column] *
                         t->y[b.offset + i * b.row + column * b.column];
            *z = alpha * total + beta * *z;
        }
    }
}

#define AT(...) ((place){__VA_ARGS__})
#define LIST(buffer) ((gpudata *[]){buffer, buffer, buffer})
#define OFFSETS(...) ((size_t[]){__VA_ARGS__})

OLD_TEST(vectors_take_any_increment)
{
    EACH_TYPE(t)
    {
        BLAS(t, dot, 5, t.a, 1, 2, t.b, 3, 1, t.c, 47);
        expect(&t, 1, 1, 5, 1, AT(1, 0, 2), AT(3, 1, 0), 0, AT(47, 0, 0));
        BLAS(t, gemv, cb_column, cb_trans, 3, 2, 2, t.a, 1, 4, t.b, 2, -2, 3, t.c, 5, 3);
        expect(&t, 2, 1, 3, 2, AT(1, 4, 1), AT(6, -2, 0), 3, AT(5, 3, 0));
        BLAS(t, ger, cb_row, 2, 3, -1, t.a, 4, 2, t.b, 1, 1, t.c, 20, 5);
        expect(&t, 2, 3, 1, -1, AT(4, 2, 0), AT(1, 0, 1), 1, AT(20, 5, 1));
    }
}

OLD_TEST(matrices_take_either_order_and_transposes)
{
    EACH_TYPE(t)
    {
        BLAS(t, gemm, cb_row, cb_no_trans, cb_trans, 2, 3, 4, 2, t.a, 1, 5, t.b, 2, 6, -1, t.c, 3,
             4);
        expect(&t, 2, 3, 4, 2, AT(1, 5, 1), AT(2, 1, 6), -1, AT(3, 4, 1));
        BLAS(t, gemm, cb_column, cb_conj_trans, cb_no_trans, 2, 3, 4, 1, t.a, 0, 4, t.b, 1, 5, 0,
             t.c, 12, 3);
        expect(&t, 2, 3, 4, 1, AT(0, 4, 1), AT(1, 1, 5), 0, AT(12, 1, 3));
        BLAS(t, gemm3D, cb_row, cb_no_trans, cb_no_trans, 2, 2, 3, 1, t.a, 0, 3, 7, t.b, 1, 2, 0, 2,
             t.c, 24, 2, 5, 3, 0);
        for (int i = 0; i < 3; i++)
            expect(&t, 2, 2, 3, 1, AT(7 * i, 3, 1), AT(1, 2, 1), 2, AT(24 + 5 * i, 2, 1));
    }
}

OLD_TEST(lists_may_be_regular_or_name_one_output_twice)
{
    EACH_TYPE(t)
    {
        BLAS(t, gemmBatch, cb_row, cb_no_trans, cb_no_trans, 2, 2, 2, 1, LIST(t.a),
             OFFSETS(0, 5, 10), 2, LIST(t.b), OFFSETS(1, 2, 3), 2, 1, LIST(t.c), OFFSETS(0, 4, 8),
             2, 3, 0);
        BLAS(t, gemvBatch, cb_row, cb_no_trans, 2, 3, 2, LIST(t.a), OFFSETS(0, 1, 4), 3, LIST(t.b),
             OFFSETS(0, 1, 2), 1, 1, LIST(t.c), OFFSETS(20, 21, 20), 2, 3, 0);
        BLAS(t, gerBatch, cb_column, 2, 2, 1, LIST(t.a), OFFSETS(0, 1, 2), 1, LIST(t.b),
             OFFSETS(3, 4, 5), 2, LIST(t.c), OFFSETS(30, 30, 30), 3, 3, 0);
        for (int i = 0; i < 3; i++) {
            expect(&t, 2, 2, 2, 1, AT(5 * i, 2, 1), AT(1 + i, 2, 1), 1, AT(4 * i, 2, 1));
            expect(&t, 2, 1, 3, 2, AT(i * i, 3, 1), AT(i, 1, 0), 1, AT(20 + i % 2, 2, 0));
            expect(&t, 2, 2, 1, 1, AT(i, 1, 0), AT(3 + i, 0, 2), 1, AT(30, 1, 3));
        }
    }
}

OLD_TEST(bad_arguments_change_no_buffer)
{
    GpuArray *c = RANGE(ctx, GA_FLOAT, 4);
    gpudata *a = RANGE(ctx, GA_FLOAT, 4)->data;

    CHECK_DONE(gpublas_setup(ctx));
    CHECK_CODE(gpublas_sgemm(cb_row, cb_no_trans, cb_no_trans, 2, 2, 2, 1, a, 0, 1, a, 0, 2, 0,
                             c->data, 0, 2),
               GA_VALUE_ERROR, "at least 2");
    CHECK_CODE(gpublas_sdot(3, a, 0, 2, a, 0, 1, c->data, 0), GA_VALUE_ERROR, "outside");
    CHECK_CODE(gpublas_sdot(1, a, SIZE_MAX / 2, 1, a, 0, 1, c->data, 0), GA_XLARGE_ERROR,
               "too large");
    CHECK_CODE(gpublas_sgerBatch(cb_row, 1, 1, 1, &a, OFFSETS(0), 1, &a, OFFSETS(0), 1, &c->data,
                                 OFFSETS(0), 1, 1, 4),
               GA_INVALID_ERROR, "flags");
    CHECK(strstr(gpublas_error(ctx), "gpublas_sgerBatch"));
    CHECK_HOLDS(c, 0, 1, 2, 3);
    gpublas_teardown(ctx);
    CHECK_INT(gpa_context_stat(gpucontext_to_gpa(ctx), GPA_STAT_BYTES_CACHED), 0);
}

OLD_TEST(arrays_multiply_at_any_strides)
{
    GpuArray *a = RANGE(ctx, GA_FLOAT, 2, 3), *y = VALUES(ctx, GA_FLOAT, 1, 2),
             *z = range(ctx, GA_FLOAT, 0, NULL);
    GpuArray *x = part(RANGE(ctx, GA_FLOAT, 3), STEPS(2), STEPS(-1), STEPS(-1));
    GpuArray *c = VALUES(ctx, GA_FLOAT, NAN, NAN, NAN, NAN), *stack = RANGE(ctx, GA_FLOAT, 2, 2, 2);

    CHECK_DONE(GpuArray_rdot(x, x, z, 1));
    CHECK_HOLDS(z, 5);
    CHECK_DONE(GpuArray_reshape_inplace(c, DIMS(2, 2), GA_C_ORDER));
    CHECK_DONE(GpuArray_rgemm(cb_no_trans, cb_trans, 1, a, a, 0, c, 1));
    CHECK_HOLDS(c, 5, 14, 14, 50);
    CHECK_DONE(GpuArray_rgemm(cb_no_trans, cb_no_trans, 1, RANGE(ctx, GA_FLOAT, 2, 0),
                              RANGE(ctx, GA_FLOAT, 0, 2), 2, c, 0));
    CHECK_HOLDS(c, 10, 28, 28, 100);
    CHECK_DONE(GpuArray_rgemv(cb_trans, 2, turned(a), x, 10, y, 0));
    CHECK_HOLDS(y, 12, 40);
    CHECK_DONE(GpuArray_rger(0.5, y, x, a, 0));
    CHECK_HOLDS(a, 12, 7, 2, 43, 24, 5);
    CHECK_DONE(GpuArray_rgemmBatch_3d(cb_trans, cb_no_trans, 1, stack, stack, 1, stack, 0));
    CHECK_HOLDS(stack, 4, 7, 8, 13, 56, 67, 68, 81);
}

OLD_TEST(arrays_that_do_not_fit_are_refused)
{
    GpuArray *a = RANGE(ctx, GA_FLOAT, 2, 2), *x = RANGE(ctx, GA_FLOAT, 2),
             *ints = RANGE(ctx, GA_INT, 2);
    GpuArray *sparse = part(RANGE(ctx, GA_FLOAT, 2, 4), STEPS(0, 0), STEPS(2, 4), STEPS(1, 2));

    CHECK_CODE(GpuArray_rgemm(cb_no_trans, cb_no_trans, 1, a, sparse, 0, a, 1), GA_COPY_ERROR,
               "of B");
    CHECK_CODE(GpuArray_rgemv(cb_no_trans, 1, a, ints, 0, x, 0), GA_VALUE_ERROR, "differ");
    CHECK_CODE(GpuArray_rgemv(cb_no_trans, 1, a, RANGE(ctx, GA_FLOAT, 3), 0, x, 0), GA_VALUE_ERROR,
               "inner lengths");
    CHECK_CODE(GpuArray_rdot(x, x, x, 0), GA_VALUE_ERROR, "1 dimensions, not 0");
    CHECK_CODE(GpuArray_rger(1, ints, ints, a, 0), GA_INVALID_ERROR, "type code 5");
    CHECK_HOLDS(a, 0, 1, 2, 3);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(vectors_take_any_increment),
        TEST(matrices_take_either_order_and_transposes),
        TEST(lists_may_be_regular_or_name_one_output_twice),
        TEST(bad_arguments_change_no_buffer),
        TEST(arrays_multiply_at_any_strides),
        TEST(arrays_that_do_not_fit_are_refused),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
