# These are built only in sanitize/asan; see t/sanitize/local.mk.
FUZZERS = cache device einsum expr npy npz rng
EXTRA_PROGRAMS += t/fuzz/seeds \
	t/fuzz/cache t/fuzz/device t/fuzz/einsum t/fuzz/expr t/fuzz/npy t/fuzz/npz t/fuzz/rng
EXTRA_DIST += t/fuzz/run.sh

check_LTLIBRARIES += t/fuzz/libfuzz.la
t_fuzz_libfuzz_la_SOURCES = t/fuzz/fuzz.c t/fuzz/fuzz.h
FUZZ_LDADD = t/fuzz/libfuzz.la libgpuarray.la $(SYSTEM_LIBS)

t_fuzz_seeds_LDADD = $(FUZZ_LDADD)
t_fuzz_device_LDADD = $(FUZZ_LDADD)
t_fuzz_einsum_LDADD = $(FUZZ_LDADD)
t_fuzz_expr_LDADD = $(FUZZ_LDADD)
t_fuzz_npy_LDADD = $(FUZZ_LDADD)
t_fuzz_npz_LDADD = $(FUZZ_LDADD)
t_fuzz_rng_LDADD = $(FUZZ_LDADD)
t_fuzz_cache_LDADD = $(FUZZ_LDADD)
t_fuzz_cache_SOURCES = \
	lib/codegen/cache_folder.c lib/codegen/disk_cache.c lib/core/files.c t/fuzz/cache.c
t_fuzz_cache_CPPFLAGS = $(AM_CPPFLAGS)

$(FUZZERS:%=t/fuzz/%): private AM_LDFLAGS += -fsanitize=fuzzer

run-fuzzer-%: t/fuzz/% t/fuzz/seeds
	@$(srcdir)/t/fuzz/run.sh $* $(FUZZ_OPTIONS)
