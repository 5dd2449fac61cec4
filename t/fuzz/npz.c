/* .npz archives. */
#include "config.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gpa_auto gpa_npz *archive = gpa_npz_open(as_file(data, size));

    examine_outcome(archive != NULL);
    for (int i = 0; archive && i < gpa_npz_count(archive); i++) {
        const char *name = gpa_npz_name(archive, i);
        int64_t shape[GPA_MAX_DIMS];
        examine_outcome(gpa_npz_describe(archive, name, NULL, NULL, shape) == GPA_OK);
        examine(gpa_npz_load(fuzz_context(), archive, name));
    }
    end_input();
    return 0;
}
