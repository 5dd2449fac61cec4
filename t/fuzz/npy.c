/* .npy files. */
#include "config.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    examine(gpa_load(fuzz_context(), as_file(data, size)));
    end_input();
    return 0;
}
