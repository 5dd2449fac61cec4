check_LTLIBRARIES += t/sort/libsort.la
t_sort_libsort_la_SOURCES = t/sort/common.c t/sort/common.h

C_TESTS += \
	t/sort/histogram.t \
	t/sort/large.t \
	t/sort/nan.t \
	t/sort/nonzero.t \
	t/sort/quantile.t \
	t/sort/scan.t \
	t/sort/search.t \
	t/sort/sets.t \
	t/sort/sort.t

check_PROGRAMS += t/sort/compiles

SORT_LDADD = t/sort/libsort.la $(LDADD)
t_sort_compiles_LDADD = $(SORT_LDADD)
t_sort_histogram_t_LDADD = $(SORT_LDADD)
t_sort_large_t_LDADD = $(SORT_LDADD)
t_sort_nan_t_LDADD = $(SORT_LDADD)
t_sort_nonzero_t_LDADD = $(SORT_LDADD)
t_sort_quantile_t_LDADD = $(SORT_LDADD)
t_sort_scan_t_LDADD = $(SORT_LDADD)
t_sort_search_t_LDADD = $(SORT_LDADD)
t_sort_sets_t_LDADD = $(SORT_LDADD)
t_sort_sort_t_LDADD = $(SORT_LDADD)

SHELL_TESTS += \
	t/sort/nvrtc.sh \
	t/sort/sort_portable.sh
MORE_TESTS += t/sort/scan_as_gpu.sh
