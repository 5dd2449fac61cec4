check_LTLIBRARIES += t/comm/libcomm.la
t_comm_libcomm_la_SOURCES = t/comm/ranks.c t/comm/ranks.h

C_TESTS += t/comm/arguments.t t/comm/collectives.t t/comm/contexts.t
check_PROGRAMS += t/comm/mishaps

t_comm_collectives_t_LDADD = t/comm/libcomm.la $(LDADD)
t_comm_mishaps_LDADD = t/comm/libcomm.la $(LDADD)

if HAVE_MPI
check_PROGRAMS += t/comm/own_mpi
t_comm_own_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
t_comm_own_mpi_LDADD = $(LDADD) $(MPI_LIBS)
endif

SHELL_TESTS += t/comm/failures.sh t/comm/groups.sh t/comm/on_standin.sh t/comm/training.sh
EXTRA_DIST += t/comm/common.sh
