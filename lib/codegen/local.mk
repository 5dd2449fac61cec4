libgpuarray_la_SOURCES += \
	lib/codegen/accumulate.c lib/codegen/accumulate.h \
	lib/codegen/arguments.c lib/codegen/arguments.h \
	lib/codegen/batch.c lib/codegen/batch.h \
	lib/codegen/body.c \
	lib/codegen/cache_control.c \
	lib/codegen/cache_folder.c lib/codegen/cache_folder.h \
	lib/codegen/disk_cache.c lib/codegen/disk_cache.h \
	lib/codegen/emit.h \
	lib/codegen/indexing.c \
	lib/codegen/kernel.c lib/codegen/kernel.h \
	lib/codegen/key.c lib/codegen/key.h \
	lib/codegen/map.c \
	lib/codegen/memory_cache.c lib/codegen/memory_cache.h \
	lib/codegen/preamble.c lib/codegen/preamble.h \
	lib/codegen/program.c lib/codegen/program.h \
	lib/codegen/reduction.c \
	lib/codegen/schedule.c lib/codegen/schedule.h \
	lib/codegen/schedule_reduction.c lib/codegen/schedule_reduction.h \
	lib/codegen/sizing.c lib/codegen/sizing.h \
	lib/codegen/source.c
