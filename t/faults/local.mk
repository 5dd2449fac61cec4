C_TESTS += t/faults/each_call.t
t_faults_each_call_t_SOURCES = \
	t/faults/backend.c \
	t/faults/each_call.c \
	t/faults/fault.c t/faults/fault.h \
	t/faults/libc.c \
	t/faults/programs.c t/faults/programs.h
t_faults_each_call_t_LDADD = $(TEXT_LDADD)
