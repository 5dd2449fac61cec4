libgpuarray_la_SOURCES += \
	lib/fuse/arrange.c lib/fuse/arrange.h \
	lib/fuse/bounds.c lib/fuse/bounds.h \
	lib/fuse/collect.c \
	lib/fuse/decide.c \
	lib/fuse/direct.c lib/fuse/direct.h \
	lib/fuse/domain.c lib/fuse/domain.h \
	lib/fuse/evaluate.c lib/fuse/evaluate.h \
	lib/fuse/execute.c lib/fuse/execute.h \
	lib/fuse/faults.c lib/fuse/faults.h \
	lib/fuse/foresee.c lib/fuse/foresee.h \
	lib/fuse/loan.c \
	lib/fuse/lower.c \
	lib/fuse/planner.h \
	lib/fuse/replay.c lib/fuse/replay.h \
	lib/fuse/storage.c lib/fuse/storage.h \
	lib/fuse/value.c lib/fuse/value.h
