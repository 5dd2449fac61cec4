/* Threads that work in the background. */
#ifndef GPI_OPS_COMM_THREAD_H
#define GPI_OPS_COMM_THREAD_H

#include "core/error.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

/* The thread takes none of the program's signals. */
static inline gpa_status gpi_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, callers;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    int error = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return error ? gpi_fail(GPA_ERROR_MEMORY, "cannot start a thread: %s", strerror(error))
                 : GPA_OK;
}

#endif
