FAULT_SOURCES = t/faults/fault.c t/faults/fault.h t/faults/libc.c

C_TESTS += t/faults/each_call.t t/faults/first_use.t
t_faults_each_call_t_SOURCES = $(FAULT_SOURCES) \
	t/faults/backend.c \
	t/faults/each_call.c \
	t/faults/old_api.c \
	t/faults/programs.c t/faults/programs.h \
	t/faults/sharing.c
t_faults_each_call_t_CPPFLAGS = $(AM_CPPFLAGS) $(LEGACY_CPPFLAGS)
t_faults_each_call_t_LDADD = $(TEXT_LDADD)
t_faults_first_use_t_SOURCES = $(FAULT_SOURCES) t/faults/first_use.c

# For LD_PRELOAD. Without -rpath, libtool would not make it shared.
if HAVE_PYTHON
check_LTLIBRARIES += t/faults/libfaults.la
t_faults_libfaults_la_SOURCES = $(FAULT_SOURCES)
t_faults_libfaults_la_CFLAGS = $(AM_CFLAGS) -fvisibility=default
t_faults_libfaults_la_LDFLAGS = -shared -avoid-version -rpath $(libdir)
t_faults_libfaults_la_LIBADD = libgpuarray.la $(SYSTEM_LIBS)
endif

SHELL_TESTS += t/faults/binding.sh
MORE_TESTS += t/faults/every_program.sh
EXTRA_DIST += t/faults/binding_trials.py
