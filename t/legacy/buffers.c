/* Untyped buffers. */
#include "support.h"

static gpudata *with_text(gpucontext *ctx, const char *text, int flags)
{
    gpudata *buffer = gpudata_alloc(ctx, strlen(text), (char *)text, flags | GA_BUFFER_INIT, NULL);
    CHECK_THAT(buffer, "%s", gpucontext_error(ctx, 0));
    return kept_buffer(buffer);
}

static const char *text_of(gpudata *buffer)
{
    static char text[64];
    size_t size = 0;

    CHECK_DONE(gpudata_property(buffer, GA_BUFFER_PROP_SIZE, &size));
    CHECK_DONE(gpudata_read(text, buffer, 0, size));
    text[size] = '\0';
    return text;
}

OLD_TEST(bytes_are_written_read_and_set_at_offsets)
{
    gpudata *buffer = with_text(ctx, "abcdefg", 0);
    char two[3] = "";

    CHECK_DONE(gpudata_write(buffer, 1, "XY", 2));
    CHECK_DONE(gpudata_memset(buffer, 5, 0x100 + '-'));
    CHECK_DONE(gpudata_sync(buffer));
    CHECK_DONE(gpudata_read(two, buffer, 2, 2));
    CHECK_STRING(two, "Yd");
    CHECK_STRING(text_of(buffer), "aXYde--");
}

OLD_TEST(a_move_may_overlap_and_a_transfer_crosses_contexts)
{
    gpa_auto gpa_context *sibling = gpa_context_new(device_of(ctx)->name, NULL);
    gpucontext *other = NULL;

    CHECK_DONE(gpucontext_from_gpa(&other, sibling));
    gpudata *near = with_text(ctx, "abcdefg", 0), *far = with_text(kept_context(other), "12345", 0);
    CHECK_DONE(gpudata_move(near, 1, near, 0, 5));
    CHECK_STRING(text_of(near), "aabcdeg");
    CHECK_DONE(gpudata_transfer(far, 1, near, 3, 3));
    CHECK_STRING(text_of(far), "1cde5");
    CHECK_CODE(gpudata_move(far, 0, near, 0, 1), GA_VALUE_ERROR, "different contexts");
}

OLD_TEST(nothing_passes_the_end_of_a_buffer)
{
    gpudata *buffer = with_text(ctx, "abcd", 0);
    char room[8];

    CHECK_CODE(gpudata_write(buffer, 3, "XY", 2), GA_VALUE_ERROR, "a buffer of 4");
    CHECK_CODE(gpudata_read(room, buffer, SIZE_MAX, 2), GA_VALUE_ERROR, "pass the end");
    CHECK_CODE(gpudata_move(buffer, 0, buffer, 1, SIZE_MAX), GA_VALUE_ERROR, "pass the end");
    CHECK_CODE(gpudata_memset(buffer, 5, 0), GA_VALUE_ERROR, "byte 5");
    CHECK_DONE(gpudata_memset(buffer, 4, 0));
    CHECK_DONE(gpudata_write(buffer, 4, NULL, 0));
    CHECK_STRING(text_of(buffer), "abcd");
}

OLD_TEST(a_buffer_starts_with_its_native_handle_and_its_context)
{
    GpuArray *a = VALUES(ctx, GA_INT, 1, 2, 3);
    void *words[2];
    gpucontext *asked = NULL;

    memcpy(words, a->data, sizeof words);
    CHECK_DONE(gpudata_property(a->data, GA_BUFFER_PROP_CTX, &asked));
    CHECK(words[1] == ctx && asked == ctx && gpudata_context(a->data) == ctx);
    CHECK_VALUES(keep(gpa_wrap_memory(gpucontext_to_gpa(ctx), GPA_INT32, GPA_SHAPE(3), NULL,
                                      words[0], 0, 0, NULL, NULL)),
                 1, 2, 3);
}

OLD_TEST(references_are_counted_and_buffers_share_only_with_themselves)
{
    gpudata *buffer = with_text(ctx, "a", 0),
            *empty = kept_buffer(gpudata_alloc(ctx, 0, NULL, 0, NULL));
    unsigned count = 0;
    int err = GA_NO_ERROR;

    gpudata_retain(buffer);
    CHECK(!gpudata_property(buffer, GA_BUFFER_PROP_REFCNT, &count) && count == 2);
    gpudata_release(buffer);
    CHECK(!gpudata_property(buffer, GA_BUFFER_PROP_REFCNT, &count) && count == 1);
    CHECK(gpudata_share(buffer, buffer, &err) == 1 && gpudata_share(buffer, empty, &err) == 0 &&
          !err);
    CHECK(gpudata_share(buffer, NULL, &err) == -1 && err == GA_VALUE_ERROR);
}

static int refusal(gpucontext *ctx, size_t size, int flags)
{
    int err = GA_NO_ERROR;
    gpudata_release(gpudata_alloc(ctx, size, NULL, flags, &err));
    return err;
}

OLD_TEST(flags_and_sizes_that_cannot_be_met_are_refused)
{
    gpudata *constant = with_text(ctx, "ab", GA_BUFFER_READ_ONLY);

    CHECK_CODE(refusal(ctx, 4, GA_BUFFER_INIT), GA_VALUE_ERROR, "GA_BUFFER_INIT");
    CHECK_CODE(refusal(ctx, 4, GA_BUFFER_READ_ONLY | GA_BUFFER_WRITE_ONLY), GA_VALUE_ERROR,
               "write-only");
    CHECK_CODE(refusal(ctx, SIZE_MAX, 0), GA_MEMORY_ERROR, "out of memory");
    CHECK_INT(refusal(ctx, 4, GA_BUFFER_HOST), is_on(ctx, "cuda") ? GA_DEVSUP_ERROR : GA_NO_ERROR);
    CHECK_CODE(gpudata_memset(constant, 0, 0), GA_READONLY_ERROR, "read-only");
    CHECK_DONE(gpudata_write(constant, 0, "c", 1));
    CHECK_STRING(text_of(constant), "cb");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(bytes_are_written_read_and_set_at_offsets),
        TEST(a_move_may_overlap_and_a_transfer_crosses_contexts),
        TEST(nothing_passes_the_end_of_a_buffer),
        TEST(a_buffer_starts_with_its_native_handle_and_its_context),
        TEST(references_are_counted_and_buffers_share_only_with_themselves),
        TEST(flags_and_sizes_that_cannot_be_met_are_refused),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
