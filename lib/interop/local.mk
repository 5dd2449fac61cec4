libgpuarray_la_SOURCES += \
	lib/interop/dlpack_abi.h \
	lib/interop/dlpack_export.c \
	lib/interop/dlpack_import.c \
	lib/interop/dlpack_types.c lib/interop/dlpack_types.h \
	lib/interop/event.c lib/interop/event.h \
	lib/interop/ipc.c \
	lib/interop/native.c \
	lib/interop/owner.c lib/interop/owner.h \
	lib/interop/pinned.c \
	lib/interop/wrap.c lib/interop/wrap.h
