libgpuarray_la_SOURCES += \
	lib/cpu/compact.c lib/cpu/compact.h \
	lib/cpu/cpu.h \
	lib/cpu/dispatch.c \
	lib/cpu/indexed.c lib/cpu/indexed.h \
	lib/cpu/loops.h \
	lib/cpu/move.c lib/cpu/move.h \
	lib/cpu/program.c lib/cpu/program.h \
	lib/cpu/reduce.c lib/cpu/reduce.h \
	lib/cpu/run.c \
	lib/cpu/scan.c lib/cpu/scan.h \
	lib/cpu/search.c lib/cpu/search_loop.h \
	lib/cpu/sort.c lib/cpu/sort.h lib/cpu/sort_loops.h \
	lib/cpu/threads.c lib/cpu/threads.h \
	lib/cpu/tile.c lib/cpu/tile.h \
	lib/cpu/type_loops.h

# These change no value. They let the compiler vectorize roots, roundings and choices, and allow a
# result to overwrite an operand of another type.
LOOP_CFLAGS = $(AM_CFLAGS) -ftree-vectorize -fno-math-errno -fno-trapping-math -fno-strict-aliasing

noinst_LTLIBRARIES += lib/cpu/libbaseline.la
lib_cpu_libbaseline_la_SOURCES = lib/cpu/loops.c
lib_cpu_libbaseline_la_CFLAGS = $(LOOP_CFLAGS) -DGPI_LOOPS=gpi_loops_baseline
libgpuarray_la_LIBADD += lib/cpu/libbaseline.la

if X86_64
noinst_LTLIBRARIES += lib/cpu/libavx2.la lib/cpu/libavx512.la
lib_cpu_libavx2_la_SOURCES = lib/cpu/loops.c
lib_cpu_libavx2_la_CFLAGS = $(LOOP_CFLAGS) -DGPI_LOOPS=gpi_loops_avx2 -DGPI_VECTOR_BYTES=32 -mavx2
lib_cpu_libavx512_la_SOURCES = lib/cpu/loops.c
lib_cpu_libavx512_la_CFLAGS = $(LOOP_CFLAGS) -DGPI_LOOPS=gpi_loops_avx512 -DGPI_VECTOR_BYTES=64 \
	-mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512
libgpuarray_la_LIBADD += lib/cpu/libavx2.la lib/cpu/libavx512.la
endif
