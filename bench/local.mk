noinst_PROGRAMS += bench/bench
bench_bench_SOURCES = \
	bench/main.c \
	bench/overhead.c bench/overhead.h \
	bench/timing.c bench/timing.h \
	bench/trial.c bench/trial.h \
	bench/workloads.c bench/workloads.h
bench_bench_LDADD = libgpuarray.la $(SYSTEM_LIBS)
EXTRA_DIST += bench/convolution.py $(call python_find,bench/compare,-name '*.py')

# It opens the libraries that it compares, and links to none.
noinst_PROGRAMS += bench/legacy
bench_legacy_SOURCES = bench/legacy.c
bench_legacy_CPPFLAGS = $(LEGACY_CPPFLAGS)
bench_legacy_LDADD = $(SYSTEM_LIBS)

noinst_PROGRAMS += bench/overlap
bench_overlap_SOURCES = bench/overlap.c bench/timing.c bench/timing.h
bench_overlap_LDADD = libgpuarray.la $(SYSTEM_LIBS)

# WORKLOADS may name the ones to run.
PHONY_TARGETS += bench bench-peers
bench: all
	bench/bench $(WORKLOADS)

bench-peers: all
	PYTHONPATH='python:$(srcdir)/bench' $(PYTHON) -m compare $(WORKLOADS)

EXTRA_DIST += bench/convnet.py bench/startup.py
