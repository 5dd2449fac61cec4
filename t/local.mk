# A C test is t/AREA/NAME.c, built as t/AREA/NAME.t; a shell test is t/AREA/NAME.sh. Both print TAP.
TEST_EXTENSIONS = .t .sh .py
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
T_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_COMPILER = bash

# Tests see none of the user's settings, and keep every cache in the build tree.
AM_TESTS_ENVIRONMENT = \
	unset GPUARRAY_DEVICE GPUARRAY_FUSE GPUARRAY_LOG GPUARRAY_MODULE_PATH GPUARRAY_CACHE_PATH \
		GPUARRAY_PROFILE; \
	export top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)'; \
	export XDG_CACHE_HOME='$(abs_top_builddir)/t/cache' CUDA_CACHE_PATH='$(abs_top_builddir)/t/cache/cuda'; \
	export GPUARRAY_COMM_INTERFACE=lo NCCL_SOCKET_IFNAME=lo; \
	export CC='$(CC)' CXX='$(CXX)' MAKE='$(MAKE)' PYTHON='$(PYTHON)';

# Programs link to this unless they set their own _LDADD.
LDADD = t/libharness.la libgpuarray.la $(SYSTEM_LIBS)

check_LTLIBRARIES += t/libharness.la
t_libharness_la_SOURCES = t/harness.c t/checks.c t/harness.h t/traits.h
EXTRA_DIST += t/tap.sh

C_TESTS =
SHELL_TESTS =
check_PROGRAMS += $(C_TESTS)
TESTS += $(C_TESTS) $(SHELL_TESTS)
EXTRA_DIST += $(SHELL_TESTS)

# Slow shell tests, which tell more of a change to gpuarray than of a machine.
MORE_TESTS =
EXTRA_DIST += $(MORE_TESTS)
CLEANFILES += $(MORE_TESTS:.sh=.log) $(MORE_TESTS:.sh=.trs) more.log

PHONY_TARGETS += check-more check-full
check-more:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(MORE_TESTS)' TEST_SUITE_LOG=more.log

check-full:
	GPUARRAY_TEST_FULL=1 $(MAKE) $(AM_MAKEFLAGS) check
	GPUARRAY_TEST_FULL=1 $(MAKE) $(AM_MAKEFLAGS) check-more

clean-local: clean-python
	rm -rf t/cache t/docs/samples

include t/engine/local.mk
include t/values/local.mk
include t/arrange/local.mk
include t/index/local.mk
include t/sort/local.mk
include t/linalg/local.mk
include t/fft/local.mk
include t/random/local.mk
include t/custom/local.mk
include t/interop/local.mk
include t/text/local.mk
include t/profile/local.mk
include t/modules/local.mk
include t/install/local.mk
include t/comm/local.mk
include t/conv/local.mk
include t/nn/local.mk
include t/legacy/local.mk
include t/abi/local.mk
include t/docs/local.mk
include t/faults/local.mk
include t/python/local.mk
include t/fuzz/local.mk
include t/sanitize/local.mk
