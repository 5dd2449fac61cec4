noinst_PROGRAMS += bench/bench
bench_bench_SOURCES = \
	bench/main.c \
	bench/overhead.c bench/overhead.h \
	bench/timing.c bench/timing.h \
	bench/trial.c bench/trial.h \
	bench/workloads.c bench/workloads.h
bench_bench_LDADD = libgpuarray.la $(SYSTEM_LIBS)
EXTRA_DIST += bench/convolution.py $(call python_find,bench/compare,-name '*.py')

# WORKLOADS may name the ones to run.
PHONY_TARGETS += bench bench-peers
bench: all
	bench/bench $(WORKLOADS)

bench-peers: all
	PYTHONPATH='python:$(srcdir)/bench' $(PYTHON) -m compare $(WORKLOADS)
