# Every back end against a reference that shares no code with the library.
#   reference/  NumPy's rules and values, in plain loops
#   support/    inputs, comparisons, and what `make check` samples
#   programs/   the writer of random programs
check_LTLIBRARIES += t/values/libvalues.la
t_values_libvalues_la_SOURCES = \
	t/values/reference/model.c \
	t/values/reference/model.h \
	t/values/reference/number.c \
	t/values/reference/number.h \
	t/values/reference/operations.c \
	t/values/reference/operations.def \
	t/values/reference/operations.h \
	t/values/reference/reductions.c \
	t/values/reference/reductions.h \
	t/values/reference/scalars.c \
	t/values/support/bridge.c \
	t/values/support/bridge.h \
	t/values/support/coverage.c \
	t/values/support/coverage.h \
	t/values/support/matrix.c \
	t/values/support/matrix.h \
	t/values/support/reducing.c \
	t/values/support/reducing.h \
	t/values/support/samples.c \
	t/values/support/samples.h \
	t/values/programs/author.h \
	t/values/programs/operands.c \
	t/values/programs/program.c \
	t/values/programs/program.h \
	t/values/programs/run.c \
	t/values/programs/steps.c

C_TESTS += \
	t/values/casts.t \
	t/values/edge_cases.t \
	t/values/matmul.t \
	t/values/ops_complex.t \
	t/values/ops_integer.t \
	t/values/ops_real.t \
	t/values/programs_chains.t \
	t/values/programs_large.t \
	t/values/programs_mixed.t \
	t/values/programs_reductions.t \
	t/values/programs_writes.t \
	t/values/promotion.t \
	t/values/random.t \
	t/values/reduce_axes.t \
	t/values/reduce_dtypes.t \
	t/values/reduce_patterns.t \
	t/values/reduce_shapes.t \
	t/values/reduce_special.t

VALUES_LDADD = t/values/libvalues.la $(LDADD)
t_values_casts_t_LDADD = $(VALUES_LDADD)
t_values_edge_cases_t_LDADD = $(VALUES_LDADD)
t_values_matmul_t_LDADD = $(VALUES_LDADD)
t_values_ops_complex_t_LDADD = $(VALUES_LDADD)
t_values_ops_integer_t_LDADD = $(VALUES_LDADD)
t_values_ops_real_t_LDADD = $(VALUES_LDADD)
t_values_programs_chains_t_LDADD = $(VALUES_LDADD)
t_values_programs_large_t_LDADD = $(VALUES_LDADD)
t_values_programs_mixed_t_LDADD = $(VALUES_LDADD)
t_values_programs_reductions_t_LDADD = $(VALUES_LDADD)
t_values_programs_writes_t_LDADD = $(VALUES_LDADD)
t_values_promotion_t_LDADD = $(VALUES_LDADD)
t_values_random_t_LDADD = $(VALUES_LDADD)
t_values_reduce_axes_t_LDADD = $(VALUES_LDADD)
t_values_reduce_dtypes_t_LDADD = $(VALUES_LDADD)
t_values_reduce_patterns_t_LDADD = $(VALUES_LDADD)
t_values_reduce_shapes_t_LDADD = $(VALUES_LDADD)
t_values_reduce_special_t_LDADD = $(VALUES_LDADD)

check_PROGRAMS += t/values/as_gpu
t_values_as_gpu_LDADD = libgpuarray.la

MORE_TESTS += \
	t/values/matmul_portable.sh \
	t/values/programs_large_as_gpu.sh \
	t/values/programs_reductions_as_gpu.sh \
	t/values/reduce_patterns_as_gpu.sh \
	t/values/reduce_shapes_as_gpu.sh
