/* Arrays that go to and from files in several pieces. */
#include "config.h"

#include "t/interop/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB ((int64_t)1 << 20)

/* As npy.h promises. */
#define PIECE (16 * MIB)

static bool needs_cpu(gpa_context *context)
{
    bool on_cpu = strcmp(gpa_context_device(context)->name, "cpu") == 0;
    if (!on_cpu)
        skip("the device makes no difference");
    return on_cpu;
}

/* The elements of `x` are `first` plus the steps along each of its three axes. */
static void check_counts(gpa_array *x, int64_t first, const int64_t steps[3])
{
    if (!CHECK_THAT(x != NULL, "%s", gpa_error_message()))
        return;
    const int64_t *shape = gpa_shape(x);
    int32_t *values = malloc((size_t)gpa_size(x) * sizeof *values), *next = values;
    int64_t wrong = 0;

    if (!values || !CHECK_OK(gpa_to_host(x, values, (size_t)gpa_size(x) * sizeof *values)))
        abort();
    for (int64_t i = 0; i < shape[0]; i++)
        for (int64_t j = 0; j < shape[1]; j++)
            for (int64_t k = 0; k < shape[2]; k++)
                wrong += *next++ != first + i * steps[0] + j * steps[1] + k * steps[2];
    CHECK_INT(wrong, 0);
    free(values);
}

/* Its last axis is longer than a piece in one case, and its middle axis is cut in the other. */
static void a_view_is_saved_a_piece_at_a_time(gpa_context *context)
{
    static const int64_t shapes[][3] = {{1, 2, PIECE / 4 + 3}, {2, 1500, 3001}};

    enter_scratch_folder();
    for (int i = 0; i < 2; i++) {
        const int64_t *shape = shapes[i], steps[] = {shape[1] * shape[2], -shape[2], 1};
        gpa_auto gpa_array *flat = gpa_arange_int(context, GPA_INT32, 0, shape[0] * steps[0], 1);
        gpa_auto gpa_array *x = gpa_reshape(flat, 3, shape);
        gpa_auto gpa_array *view = GPA_EXPR("x[:, ::-1]", x);

        CHECK_OK(gpa_evaluate(1, &x));
        CHECK_OK(gpa_context_trim(context));
        int64_t before = gpa_context_stat(context, GPA_STAT_BYTES_IN_USE);
        CHECK_OK(i ? gpa_savez("x", 1, &view, NULL) : gpa_save("x", view));
        CHECK(gpa_context_stat(context, GPA_STAT_PEAK_BYTES) - before <= PIECE);
        gpa_auto gpa_array *back = i ? load_member(context, "x", "arr_0") : gpa_load(context, "x");
        check_counts(back, steps[0] - shape[2], steps);
    }
}

static void bytes_are_swapped_in_every_piece(gpa_context *context)
{
    const int64_t count = PIECE / 4 + 5;
    char header[128];

    enter_scratch_folder();
    FILE *file = fopen("x.npy", "wb");
    if (!file)
        abort();
    int length =
        snprintf(header, sizeof header,
                 "{'descr': '>i4', 'fortran_order': True, 'shape': (3, 1, %d)}", (int)count / 3);
    fprintf(file, "\x93NUMPY\1%c%c%c%s", 0, length, 0, header);
    for (int64_t i = 0; i < 4 * count; i++)
        putc_unlocked((int)(i / 4 >> 8 * (3 - i % 4) & 0xff), file);
    fclose(file);
    check_counts(keep(gpa_load(context, "x.npy")), 0, (int64_t[]){1, 0, 3});
}

/* Random bytes do not compress, and so cross many buffers in both directions. */
static void compressed_data_crosses_buffers(gpa_context *context)
{
    static uint32_t sent[200000], received[200000];
    uint64_t state = 1;

    if (!needs_zlib())
        return;
    for (size_t i = 0; i < sizeof sent / sizeof *sent; i++)
        sent[i] = (uint32_t)((state = state * 6364136223846793005U + 1) >> 32);
    gpa_array *x =
        keep(gpa_from_host(context, GPA_UINT32, GPA_SHAPE(sizeof sent / sizeof *sent), sent));
    enter_scratch_folder();
    CHECK_OK(gpa_savez_compressed("x.npz", 1, &x, NULL));
    CHECK_OK(gpa_to_host(keep(load_member(context, "x.npz", "arr_0")), received, sizeof received));
    CHECK(memcmp(sent, received, sizeof sent) == 0);
}

#define LARGE (8 * PIECE)

static saver *save_large;

static int64_t peak_resident_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (int64_t)usage.ru_maxrss << 10;
}

/* These two give the pieces by which the process grew, beyond any array that it loaded. */
static int pieces_to_save(gpa_context *context)
{
    gpa_array *x = keep(gpa_broadcast_to(VECTOR(context, GPA_INT64, 3), GPA_SHAPE(LARGE / 8)));
    int64_t before = peak_resident_bytes();

    if ((save_large ? save_large("x", 1, &x, NULL) : gpa_save("x", x)) != GPA_OK)
        return 255;
    return (int)((peak_resident_bytes() - before) / PIECE);
}

static int pieces_to_load(gpa_context *context)
{
    int64_t before = peak_resident_bytes();
    gpa_array *x = keep(save_large ? load_member(context, "x", "arr_0") : gpa_load(context, "x"));
    int64_t extra = peak_resident_bytes() - before - LARGE;

    return gpa_size(x) != LARGE / 8 ? 255 : extra > 0 ? (int)(extra / PIECE) : 0;
}

static void check_host_memory(gpa_context *context, saver *save)
{
#ifdef __SANITIZE_THREAD__
    (void)context, (void)save, (void)pieces_to_save, (void)pieces_to_load;
    skip("the sanitizer's shadow memory would be counted");
#else
    save_large = save;
    enter_scratch_folder();
    CHECK_OK(gpa_context_trim(context));
    int saving = in_child(pieces_to_save, context), loading = in_child(pieces_to_load, context);
    CHECK_THAT(saving < 4 && loading < 4, "%d pieces to save, and %d to load", saving, loading);
    unlink("x");
#endif
}

static void host_memory_is_bounded(gpa_context *context)
{
    if (needs_cpu(context)) {
        check_host_memory(context, NULL);
        check_host_memory(context, gpa_savez);
    }
}

static void host_memory_is_bounded_with_compression(gpa_context *context)
{
    if (needs_cpu(context) && needs_zlib())
        check_host_memory(context, gpa_savez_compressed);
}

/* Only the small member is loaded, so that this needs little memory. */
static void members_may_be_larger_than_4_gib_or_lie_beyond_that(gpa_context *context)
{
    const int64_t count = ((int64_t)1 << 29) + 1;
    int64_t shape[GPA_MAX_DIMS] = {0};

    if (!testing_in_full())
        skip("it writes 4 GiB; make check-full runs it");
    if (!testing_in_full() || !needs_cpu(context))
        return;
    gpa_array *large = keep(gpa_broadcast_to(VECTOR(context, GPA_INT64, 3), 1, &count));
    enter_scratch_folder();
    CHECK_OK(gpa_savez("x.npz", GPA_ARRAYS(large, keep(gpa_int(7))), NULL));
    gpa_npz *archive = keep(gpa_npz_open("x.npz"));
    CHECK_OK(gpa_npz_describe(archive, "arr_0", NULL, NULL, shape));
    CHECK_INT(shape[0], count);
    CHECK_VALUES(keep(gpa_npz_load(context, archive, "arr_1")), 7);
    unlink("x.npz");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(host_memory_is_bounded),
        TEST(host_memory_is_bounded_with_compression),
        TEST(a_view_is_saved_a_piece_at_a_time),
        TEST(bytes_are_swapped_in_every_piece),
        TEST(compressed_data_crosses_buffers),
        TEST(members_may_be_larger_than_4_gib_or_lie_beyond_that),
    };

    unsetenv("GPUARRAY_POOL"); /* A sanitizer holds on to what is freed. */
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
