#include "config.h"

#include "core/log.h"

#include "core/arith.h"
#include "core/error.h"
#include "core/log_relay.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEVEL_UNSET = -1
};

static const char *const level_names[] = {"off", "warning", "info", "debug"};

static atomic_int threshold = LEVEL_UNSET;

static struct {
    pthread_mutex_t lock;
    gpa_log_function *function;
    void *user;
} sink = {.lock = PTHREAD_MUTEX_INITIALIZER};

typedef struct held_message {
    struct held_message *next;
    gpa_log_level level;
    char text[];
} held_message;

static _Thread_local struct {
    int depth;
    held_message *first, *last;
    bool lost_warning;
} held;

static void deliver(gpa_log_level level, const char *message)
{
    pthread_mutex_lock(&sink.lock);
    gpa_log_function *function = sink.function;
    void *user = sink.user;
    pthread_mutex_unlock(&sink.lock);

    if (!function) {
        fprintf(stderr, "gpuarray: %s: %s\n", level_names[level], message);
        return;
    }
    /* The function may call us, and must not disturb an error on its way to the caller. */
    gpi_saved_error saved;
    gpi_error_save(&saved);
    function(user, level, message);
    gpi_error_restore(&saved);
}

static int read_threshold(void)
{
    const char *setting = getenv("GPUARRAY_LOG");
    int level = setting && *setting ? LEVEL_UNSET : GPA_LOG_WARNING;

    for (int i = 0; level == LEVEL_UNSET && i < GPI_COUNT(level_names); i++)
        if (strcmp(setting, level_names[i]) == 0)
            level = i;

    int current = LEVEL_UNSET;
    bool understood = level != LEVEL_UNSET;
    level = understood ? level : GPA_LOG_WARNING;
    if (!atomic_compare_exchange_strong(&threshold, &current, level))
        return current;
    if (!understood)
        gpi_log(GPA_LOG_WARNING, "GPUARRAY_LOG is \"%s\"; use off, warning, info or debug",
                setting);
    return level;
}

bool gpi_log_enabled(gpa_log_level level)
{
    int current = atomic_load_explicit(&threshold, memory_order_relaxed);
    return (int)level <= (current == LEVEL_UNSET ? read_threshold() : current);
}

static void hold_message(gpa_log_level level, const char *text)
{
    size_t bytes = strlen(text) + 1;
    held_message *message = malloc(sizeof *message + bytes);
    held.lost_warning |= !message && level == GPA_LOG_WARNING;
    if (!message)
        return;
    message->next = NULL;
    message->level = level;
    memcpy(message->text, text, bytes);
    *(held.first ? &held.last->next : &held.first) = message;
    held.last = message;
}

void gpi_log(gpa_log_level level, const char *format, ...)
{
    char text[GPI_MESSAGE_MAX];
    va_list arguments;

    if (!gpi_log_enabled(level))
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (held.depth > 0)
        hold_message(level, text);
    else
        deliver(level, text);
}

void gpi_log_hold(void)
{
    held.depth++;
}

void gpi_log_resume(void)
{
    if (--held.depth > 0)
        return;
    held_message *message = held.first;
    held.first = NULL;
    while (message) {
        held_message *next = message->next;
        deliver(message->level, message->text);
        free(message);
        message = next;
    }
    if (held.lost_warning) {
        held.lost_warning = false;
        deliver(GPA_LOG_WARNING, "a warning was lost, because the host is out of memory");
    }
}

void *gpi_log_hand_over(void)
{
    held_message *first = held.first;

    held.first = NULL;
    return first;
}

void gpi_log_take_over(void *messages)
{
    for (held_message *message = messages, *next; message; message = next) {
        next = message->next;
        gpi_log(message->level, "%s", message->text);
        free(message);
    }
}

void gpa_log_set_function(gpa_log_function *function, void *user)
{
    pthread_mutex_lock(&sink.lock);
    sink.function = function;
    sink.user = user;
    pthread_mutex_unlock(&sink.lock);
}

gpa_log_level gpa_log_set_level(gpa_log_level level)
{
    gpi_log_enabled(level); /* Reads the environment, so that there is a previous level. */
    return (gpa_log_level)atomic_exchange(&threshold, (int)gpi_min(level, GPA_LOG_DEBUG));
}
