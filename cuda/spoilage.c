#include "config.h"

#include "cuda/spoilage.h"

#include <stdio.h>

void spoilage_init(spoilage *state)
{
    *state = (spoilage){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void spoilage_set(spoilage *state, const char *message)
{
    pthread_mutex_lock(&state->lock);
    state->causes += message ? 1 : -1;
    if (message) {
        state->unreported = true;
        snprintf(state->message, sizeof state->message, "%s", message);
    }
    pthread_mutex_unlock(&state->lock);
}

gpa_status spoilage_check(spoilage *state, gpa_status status)
{
    if (status != GPA_OK || !state->possible)
        return status;
    pthread_mutex_lock(&state->lock);
    if (state->causes > 0 || state->unreported)
        status = FAIL(GPA_ERROR_PEER, "%s", state->message);
    state->unreported = false;
    pthread_mutex_unlock(&state->lock);
    return status;
}
