# Builds with sanitizers, each in a folder under sanitize/ that is configured on first use.
SANITIZER_CC = $(shell command -v ccache) clang

# At -O0 the library compiles in a quarter of the time of -O1, and no bad access is optimized away.
SANITIZER_CFLAGS = -O0 -gline-tables-only -fno-omit-frame-pointer

# The tests' own reference loops would take most of the time.
t/%.o t/%.lo: CFLAGS += $(if $(findstring $(SANITIZER_CFLAGS),$(CONFIGURED_CFLAGS)),-O1)
CONFIGURED_CFLAGS = @CFLAGS@

# The fuzzers share the first build, so it has their counters.
SANITIZE_asan = -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
	-fsanitize-coverage-ignorelist=$(abs_top_srcdir)/t/sanitize/uncounted.txt
SANITIZE_tsan = -fsanitize=thread

# VkFFT is compiled into its module, but is not ours to mend.
FEATURES_asan = --without-cub --without-vkfft $(if $(PYTHON),--with-python='$(PYTHON)',--without-python)
FEATURES_tsan = --without-cuda --without-cudnn --without-nccl --without-clblast --without-vkfft \
	--without-mpi --without-python

sanitize/%/Makefile:
	$(MKDIR_P) $(@D)
	cd $(@D) && '$(abs_top_srcdir)/configure' --quiet CC='$(SANITIZER_CC)' CXX=no \
		CFLAGS='$(SANITIZER_CFLAGS) $(SANITIZE_$*)' --without-doxygen $(FEATURES_$*)

# Python replaces the stack for signals. Up to LLVM 16, the runtime can guess wrong where a loaded
# library's thread-local storage lies, and the search for leaks then crashes.
ASAN_WORKAROUNDS = use_sigaltstack=0:intercept_tls_get_addr=0

# ThreadSanitizer cannot see how the threads of OpenBLAS wait for each other. PoCL has the same
# kernels to compile as in this build.
SANITIZER_ENVIRONMENT = OPENBLAS_NUM_THREADS=1 \
	POCL_CACHE_DIR='$(abs_top_builddir)/t/cache/pocl/kcache' \
	ASAN_OPTIONS=allocator_may_return_null=1:detect_stack_use_after_return=1:$(ASAN_WORKAROUNDS) \
	LSAN_OPTIONS='suppressions=$(abs_top_srcdir)/t/sanitize/leaks.txt:print_suppressions=0' \
	UBSAN_OPTIONS=print_stacktrace=1 \
	TSAN_OPTIONS=allocator_may_return_null=1:halt_on_error=1:die_after_fork=0
ON_CPU = GPUARRAY_TEST_DEVICES="$${GPUARRAY_TEST_DEVICES:-cpu}"

# The pool would hide an array's bounds. The runtime can intercept C++'s exceptions only if their
# library is there from the start.
ASAN_ENVIRONMENT = $(SANITIZER_ENVIRONMENT) GPUARRAY_POOL=0 \
	PYTHON_PRELOAD="$$(clang -print-file-name=libclang_rt.asan-$(host_cpu).so) libstdc++.so.6"

# The sub-build expands these lists, since it has other features than this one. A sanitizer needs
# more memory than limits.t allows, and has nothing to find in the tests of the build.
ASAN_LEFT_OUT = t/text/limits.t t/abi/%.sh t/docs/%.sh t/install/% t/modules/configure.sh
ASAN_ALL_TESTS = $$(filter-out $(ASAN_LEFT_OUT),\
	$$(C_TESTS) $$(SHELL_TESTS) $$(MORE_TESTS) $$(PYTHON_TESTS))

# These spend their time in other packages.
ASAN_SLOW = $(patsubst %,t/python/test_%.py,benchmarks clients dask docs random_distributions)
ASAN_TESTS = $$(filter-out $(ASAN_LEFT_OUT) $(ASAN_SLOW),$$(C_TESTS) $$(PYTHON_TESTS)) \
	t/comm/failures.sh t/comm/on_standin.sh t/interop/standin.sh t/legacy/standin.sh \
	t/modules/loader.sh t/modules/opencl.sh t/text/tool.sh
TSAN_TESTS = t/engine/soak.t t/comm/arguments.t t/comm/contexts.t t/conv/memory.t t/custom/map.t \
	t/engine/errors.t t/engine/threads.t t/fft/plans.t t/index/faults.t t/interop/npz.t \
	t/legacy/collectives.t t/legacy/elemwise.t t/modules/blas.t t/profile/profile.t

PHONY_TARGETS += check-asan check-asan-full check-tsan
check-asan: sanitize/asan/Makefile
	$(ON_CPU) $(ASAN_ENVIRONMENT) $(MAKE) $(AM_MAKEFLAGS) -C $(<D) check TESTS='$(ASAN_TESTS)'

check-asan-full: sanitize/asan/Makefile
	$(ASAN_ENVIRONMENT) $(MAKE) $(AM_MAKEFLAGS) -C $(<D) check TESTS='$(ASAN_ALL_TESTS)'

# Only with OpenCL do threads compile kernels, share them and wait for a queue.
check-tsan: sanitize/tsan/Makefile
	$(SANITIZER_ENVIRONMENT) $(MAKE) $(AM_MAKEFLAGS) -C $(<D) check \
		TESTS='$(TSAN_TESTS)' check_PROGRAMS='$(TSAN_TESTS)'

# Each parser for FUZZ_SECONDS; or for a fixed number of inputs from a fixed seed.
FUZZ_SECONDS = 600
FUZZ_LONG = -max_total_time=$(FUZZ_SECONDS)
FUZZ_SHORT = -seed=1 -runs=20000

PHONY_TARGETS += fuzz check-fuzz
fuzz check-fuzz: sanitize/asan/Makefile
	$(MAKE) $(AM_MAKEFLAGS) -C $(<D) all
	$(ON_CPU) $(SANITIZER_ENVIRONMENT) GPUARRAY_POOL=0 $(MAKE) $(AM_MAKEFLAGS) -C $(<D) \
		$(FUZZERS:%=run-fuzzer-%) FUZZ_OPTIONS='$(if $(filter fuzz,$@),$(FUZZ_LONG),$(FUZZ_SHORT))'

# NVIDIA's tools, on this build. One that finds a fault does not stop the next. The shell tests
# run the kernels of ours that NVIDIA's libraries would replace, and take longest.
GPU_TOOLS = memcheck racecheck initcheck
GPU_TESTS = t/sort/sort_portable.sh t/conv/values_portable.sh t/values/matmul_portable.sh $(C_TESTS)
UNDER_GPU_TOOL = bash $(top_srcdir)/t/sanitize/on_gpu.sh $$tool

SHELL_TESTS += t/sanitize/restarts.sh
check_PROGRAMS += t/sanitize/planted
t_sanitize_planted_LDADD = libgpuarray.la
CLEANFILES += t/sanitize/planted.log t/sanitize/planted.trs planted.log $(GPU_TOOLS:=.log)

PHONY_TARGETS += check-compute-sanitizer
check-compute-sanitizer:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS=t/sanitize/planted.sh TEST_SUITE_LOG=planted.log
	status=0; for tool in $(GPU_TOOLS); do \
		GPUARRAY_TEST_DEVICES=cuda $(MAKE) $(AM_MAKEFLAGS) check TESTS='$(GPU_TESTS)' \
			TEST_SUITE_LOG=$$tool.log T_LOG_COMPILER="$(UNDER_GPU_TOOL)" \
			SH_LOG_COMPILER="$(UNDER_GPU_TOOL) $(SH_LOG_COMPILER)" \
			PY_LOG_COMPILER="$(UNDER_GPU_TOOL) $(PY_LOG_COMPILER)" || status=1; \
	done; exit $$status

sanitize/coverage/Makefile:
	$(MKDIR_P) $(@D)
	cd $(@D) && '$(abs_top_srcdir)/configure' --quiet CC=gcc --without-cub \
		CFLAGS='-O1 --coverage -fprofile-update=prefer-atomic'

PHONY_TARGETS += coverage
coverage: sanitize/coverage/Makefile
	find $(<D) \( -name '*.gcda' -o -name '*conftest.gcno' \) -delete
	$(MAKE) $(AM_MAKEFLAGS) -C $(<D) check
	$(MAKE) $(AM_MAKEFLAGS) -C $(<D) check-more
	gcovr --root '$(top_srcdir)' --filter '$(realpath $(top_srcdir))/lib/' --fail-under-line 90 $(<D)

distclean-local:
	rm -rf sanitize

EXTRA_DIST += t/sanitize/leaks.txt t/sanitize/left_out.txt t/sanitize/on_gpu.sh \
	t/sanitize/planted.sh t/sanitize/uncounted.txt t/sanitize/unwritten.xml
