/* Names of devices. */
#include "config.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gpa_auto gpa_context *context = gpa_context_open(as_text(data, size));

    examine_outcome(context != NULL);
    return 0;
}
