/* eye, tril, triu, diag, linspace and meshgrid. */
#include "config.h"

#include "../engine/common.h"

#include <math.h>
#include <stdlib.h>

/* Past one block of any kernel. */
enum {
    ROWS = 67,
    COLUMNS = 131
};

static void eye_has_ones_on_one_diagonal(gpa_context *context)
{
    CHECK_VALUES(keep(gpa_eye(context, GPA_FLOAT32, 2, 3, 0)), 1, 0, 0, 0, 1, 0);
    CHECK_VALUES(keep(gpa_eye(context, GPA_FLOAT32, 2, 3, 2)), 0, 0, 1, 0, 0, 0);
    CHECK_VALUES(keep(gpa_eye(context, GPA_BOOL, 3, 2, -1)), 0, 0, 1, 0, 0, 1);
    CHECK_VALUES(keep(gpa_eye(context, GPA_FLOAT32, 2, 2, INT64_MAX)), 0, 0, 0, 0);
    CHECK_VALUES(keep(gpa_eye(context, GPA_FLOAT32, 2, 2, INT64_MIN)), 0, 0, 0, 0);
    CHECK_SHAPE(keep(gpa_eye(context, GPA_FLOAT32, 0, 3, 0)), 0, 3);
    CHECK_FAILS(gpa_eye(context, GPA_FLOAT32, -1, 3, 0), GPA_ERROR_SHAPE, "eye: shape (-1, 3)");
}

static void triangles_of_a_strided_batch_match_a_loop(gpa_context *context)
{
    gpa_array *whole = COUNTING(context, 2, COLUMNS, ROWS), *x = EXPR("whole[::-1].mT", whole);
    double *source = read_doubles(x);

    for (int64_t k = -70; k < 200; k += 35) {
        double *lower = read_doubles(keep(gpa_tril(x, k)));
        double *upper = read_doubles(keep(gpa_triu(x, k)));
        bool same = source && lower && upper;
        for (int64_t i = 0; same && i < gpa_size(x); i++) {
            int64_t diagonal = i % COLUMNS - i / COLUMNS % ROWS;
            same = lower[i] == (diagonal <= k ? source[i] : 0) &&
                   upper[i] == (diagonal >= k ? source[i] : 0);
        }
        CHECK_THAT(same, "the triangles at diagonal %d", (int)k);
        free(lower);
        free(upper);
    }
    free(source);
}

static void a_triangle_drops_nans_and_keeps_its_dtype(gpa_context *context)
{
    gpa_array *flags = keep(gpa_triu(VECTOR(context, GPA_BOOL, 1, 1), 0));

    CHECK_VALUES(keep(gpa_tril(VECTOR(context, GPA_FLOAT32, 1, NAN), 0)), 1, 0, 1, NAN);
    CHECK_VALUES(flags, 1, 1, 0, 1);
    CHECK_INT(gpa_dtype_of(flags), GPA_BOOL);
    CHECK_SHAPE(keep(gpa_tril(COUNTING(context, 2, 0, 3), 0)), 2, 0, 3);
    CHECK_FAILS(gpa_tril(counting(context, 0, NULL), 0), GPA_ERROR_SHAPE, "tril: shape ()");
}

static void matrices_from_positions_fuse_with_their_reader(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 3, 200, 200), *lower = gpa_tril(x, 0);
    gpa_array *eye = gpa_eye(context, GPA_FLOAT32, 200, 200, 0), *sum = keep(gpa_add(lower, eye));

    gpa_release(lower);
    gpa_release(eye);
    CHECK_INT(KERNELS_FOR(sum), 1);
    CHECK_VALUES(EXPR("sum[0, :2, :2]", sum), 1, 0, 200, 202);
}

static void diag_builds_a_matrix_or_views_one(gpa_context *context)
{
    gpa_array *v = VECTOR(context, GPA_FLOAT32, NAN, 2), *x = COUNTING(context, 2, 3);

    CHECK_VALUES(keep(gpa_diag(v, 0)), NAN, 0, 0, 2);
    CHECK_VALUES(keep(gpa_diag(EXPR("v[::-1]", v), -1)), 0, 0, 0, 2, 0, 0, 0, NAN, 0);
    CHECK_VALUES(keep(gpa_diag(COUNTING(context, 0), 1)), 0);
    CHECK_VALUES(keep(gpa_diag(x, 1)), 1, 5);
    CHECK_FAILS(gpa_diag(COUNTING(context, 1, 1, 1), 0), GPA_ERROR_SHAPE, "neither a vector");
    CHECK_FAILS(gpa_diag(v, INT64_MIN), GPA_ERROR_SHAPE, "diag: no memory");
}

static void linspace_rounds_as_numpy_does(gpa_context *context)
{
    enum {
        COUNT = 5000
    };
    if (!needs_float64(context))
        return;
    gpa_array *line = keep(gpa_linspace(context, GPA_FLOAT64, -0.3, 7.1, COUNT, true));
    CHECK_INT(KERNELS_FOR(line), 1);

    double *values = read_doubles(line);
    bool same = values && values[COUNT - 1] == 7.1;
    for (int i = 0; same && i < COUNT - 1; i++) {
        volatile double offset = i * ((7.1 - -0.3) / (COUNT - 1));
        same = values[i] == offset + -0.3;
    }
    CHECK(same);
    free(values);
    CHECK_VALUES(keep(gpa_linspace(context, GPA_FLOAT64, 0, 0x1p-1074, 4, true)), 0, 0, 0x1p-1074,
                 0x1p-1074);
}

static void linspace_has_numpys_edge_cases(gpa_context *context)
{
    CHECK_VALUES(keep(gpa_linspace(context, GPA_FLOAT32, 1, 0, 4, false)), 1, 0.75, 0.5, 0.25);
    CHECK_VALUES(keep(gpa_linspace(context, GPA_FLOAT32, 3, 9, 1, true)), 3);
    CHECK_VALUES(keep(gpa_linspace(context, GPA_INT8, -1, 1, 5, true)), -1, -1, 0, 0, 1);
    CHECK_SHAPE(keep(gpa_linspace(context, GPA_FLOAT32, 0, 1, 0, true)), 0);
    CHECK_FAILS(gpa_linspace(context, GPA_FLOAT32, 0, 1, -1, true), GPA_ERROR_VALUE, "-1 samples");
}

static void linspace_runs_between_complex_numbers_and_arrays(gpa_context *context)
{
    gpa_array *one = keep(gpa_int(1)), *z = keep(gpa_complex(3, -2));
    gpa_array *ends = VECTOR(context, GPA_FLOAT32, 1, 5, NAN);
    gpa_array *line = keep(gpa_linspace_between(context, GPA_COMPLEX64, one, z, 3, true));
    gpa_array *lines = keep(gpa_linspace_between(context, GPA_FLOAT32, one, ends, 2, false));

    CHECK_VALUES(line, 1, 2, 3);
    CHECK_VALUES(keep(gpa_imag(line)), 0, -1, -2);
    CHECK_SHAPE(lines, 2, 3);
    CHECK_VALUES(lines, 1, 1, NAN, 1, 3, NAN);
    CHECK_FAILS(gpa_linspace_between(context, GPA_FLOAT32, one, z, 3, true), GPA_ERROR_DTYPE,
                "linspace: a complex scalar");
    CHECK_FAILS(gpa_linspace_between(context, GPA_FLOAT32, ends, COUNTING(context, 2), 3, true),
                GPA_ERROR_SHAPE, "linspace: shapes (3,) and (2,)");
}

static void meshgrid_gives_writable_coordinates(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 3), *y = VECTOR(context, GPA_INT8, 7, 8), *grids[7] = {0};

    CHECK_FAILS(gpa_meshgrid(GPA_ARRAYS(x, y), 4, grids), GPA_ERROR_VALUE, "flags 0x4");
    CHECK_OK(gpa_meshgrid(GPA_ARRAYS(x, y), 0, grids));
    CHECK_OK(gpa_meshgrid(GPA_ARRAYS(EXPR("x[::-1]", x), y), GPA_MESH_IJ, grids + 2));
    CHECK_OK(gpa_meshgrid(GPA_ARRAYS(x, y, COUNTING(context, 0)), GPA_MESH_SPARSE, grids + 4));
    for (int i = 0; i < 7; i++)
        keep(grids[i]);
    CHECK_SHAPE(grids[0], 2, 3);
    CHECK_VALUES(grids[0], 0, 1, 2, 0, 1, 2);
    CHECK_VALUES(grids[1], 7, 7, 7, 8, 8, 8);
    CHECK(gpa_dtype_of(grids[1]) == GPA_INT8 && gpa_is_writable(grids[1]));
    CHECK_VALUES(grids[2], 2, 2, 1, 1, 0, 0);
    CHECK_SHAPE(grids[4], 1, 3, 1);
    CHECK_SHAPE(grids[5], 2, 1, 1);
    CHECK_SHAPE(grids[6], 1, 1, 0);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(eye_has_ones_on_one_diagonal),
        TEST(triangles_of_a_strided_batch_match_a_loop),
        TEST(a_triangle_drops_nans_and_keeps_its_dtype),
        TEST(matrices_from_positions_fuse_with_their_reader),
        TEST(diag_builds_a_matrix_or_views_one),
        TEST(linspace_rounds_as_numpy_does),
        TEST(linspace_has_numpys_edge_cases),
        TEST(linspace_runs_between_complex_numbers_and_arrays),
        TEST(meshgrid_gives_writable_coordinates),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
