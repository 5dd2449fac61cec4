#include "config.h"

#include "profile/environment.h"

#include "core/context.h"
#include "core/contexts.h"
#include "core/error.h"
#include "core/text.h"
#include "profile/timeline.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static gpa_profile *profile;
static char *path;

/* It is absolute, since the program may change its folder, and has the process's id for "%p". */
static char *expand(const char *setting)
{
    gpi_text text = {0};
    char *folder = setting[0] == '/' ? NULL : getcwd(NULL, 0);

    if (folder)
        gpi_text_printf(&text, "%s/", folder);
    free(folder);
    for (const char *mark; (mark = strstr(setting, "%p")); setting = mark + 2)
        gpi_text_printf(&text, "%.*s%ld", (int)(mark - setting), setting, (long)getpid());
    gpi_text_puts(&text, setting);
    return gpi_text_finish(&text);
}

static void start(void)
{
    const char *setting = secure_getenv("GPUARRAY_PROFILE");

    if (setting && *setting && (path = expand(setting)))
        profile = gpi_record_start(GPA_PROFILE_TRACE_LIMIT);
}

/* What is still pending stays so: the program never wanted it. */
static void save(void)
{
    if (profile->stopped || profile->process != getpid())
        return;
    gpi_each_context(gpi_timeline_flush);
    gpi_record_stop(profile);
    if (gpa_profile_save(profile, path) != GPA_OK)
        gpi_log(GPA_LOG_WARNING, "GPUARRAY_PROFILE: %s", gpa_error_message());
}

void gpi_profile_from_environment(const gpa_context *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool armed[GPI_DIALECT_OPENCL + 1];

    pthread_once(&once, start);
    /* Handlers run last to first, so this one comes before those that end the back end's driver. */
    if (profile && !atomic_exchange(&armed[context->backend->dialect], true))
        atexit(save);
}
