libgpuarray_la_SOURCES += \
	lib/array/array.c lib/array/array.h \
	lib/array/borrow.c lib/array/borrow.h \
	lib/array/broadcast.c \
	lib/array/create.c lib/array/create.h \
	lib/array/defer.c lib/array/defer.h \
	lib/array/list.c lib/array/list.h \
	lib/array/properties.c \
	lib/array/reinterpret.c \
	lib/array/reshape.c \
	lib/array/scalar.c \
	lib/array/shape.c lib/array/shape.h \
	lib/array/slice.c lib/array/slice.h \
	lib/array/split.c \
	lib/array/to_device.c \
	lib/array/transfer.c lib/array/transfer.h \
	lib/array/view.c lib/array/view.h
