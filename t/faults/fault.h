/* The one fault that is being injected, and the count of resources that are held. The library has
 * no hooks for either: libc.c and backend.c stand between it and what it calls. */
#ifndef T_FAULTS_FAULT_H
#define T_FAULTS_FAULT_H

#include <gpuarray.h>
#include <stdatomic.h>

/* Kinds of call that can be made to fail. They are bits. */
enum {
    HOST_MEMORY = 1 << 0, /* Starting a thread is among them. */
    FILE_WRITE = 1 << 1,
    DEVICE_MEMORY = 1 << 2,
    COMPILATION = 1 << 3,
    LAUNCH = 1 << 4,
    TRANSFER = 1 << 5, /* So are events and waits. */
    ANY_DEVICE_CALL = DEVICE_MEMORY | COMPILATION | LAUNCH | TRANSFER
};

typedef struct fault {
    unsigned calls;
    bool lasts; /* Every call after the chosen one fails too. */
} fault;

/* It is in the message of an error that is not a lack of memory or of space. */
#define INJECTED "an injected fault"

/* Makes the thread's last error one whose message has `cause`, and returns its status. */
gpa_status fault_record_error(const char *cause);

/* From now on, call number `position` of the fault's kinds fails, counting from 1. */
void fault_arm(const fault *armed, int position);
void fault_disarm(void);

/* Whether the fault that was last armed has made a call fail. */
bool fault_struck(void);

/* Counts a call of that kind, and tells whether it must fail. */
bool fault_strikes(unsigned kind);

/* While it is set, this thread's calls to libc neither fail nor count as held. */
extern _Thread_local bool fault_exempt;

/* From now on, the library and those of its modules that are loaded are subject to faults in their
 * calls to libc. Returns false if the library is part of this program, and cannot be told apart. */
bool libc_watch(void);

/* Blocks of memory that they hold. */
int libc_blocks_held(void);

/* A new context whose back end is subject to faults. All that exist at once are on one device. */
gpa_context *faulty_context(const char *device);

/* Allocations, kernels and events that such contexts hold. */
extern atomic_int device_objects_held;

#endif
