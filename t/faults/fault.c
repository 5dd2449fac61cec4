#include "config.h"

#include "fault.h"

_Thread_local bool fault_exempt;

static const fault *_Atomic current;
static atomic_int calls_left;

void fault_arm(const fault *armed, int position)
{
    calls_left = position;
    current = armed;
}

void fault_disarm(void)
{
    current = NULL;
}

bool fault_struck(void)
{
    return calls_left <= 0;
}

bool fault_strikes(unsigned kind)
{
    const fault *armed = current;

    if (!armed || !(armed->calls & kind))
        return false;
    int left = --calls_left;
    return left == 0 || (left < 0 && armed->lasts);
}

/* Only modules are handed a way to record an error, so this borrows one that quotes its cause. */
gpa_status fault_record_error(const char *cause)
{
    (void)gpa_dtype_from_name(cause);
    return gpa_error_status();
}
