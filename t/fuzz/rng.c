/* Saved states of a random generator. One that loads is saved as the same bytes. */
#include "config.h"

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gpa_auto gpa_rng *rng = gpa_rng_load(fuzz_context(), data, size);
    uint8_t saved[256];

    examine_outcome(rng != NULL);
    if (rng && (gpa_rng_save(rng, saved, sizeof saved) != size || memcmp(saved, data, size) != 0))
        abort();
    if (rng)
        examine(gpa_random_bits(rng, GPA_UINT32, GPA_SHAPE(5)));
    end_input();
    return 0;
}
