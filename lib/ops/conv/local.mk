# Convolution.
libgpuarray_la_SOURCES += \
	lib/ops/conv/call.c lib/ops/conv/call.h \
	lib/ops/conv/conv.c \
	lib/ops/conv/pass.c lib/ops/conv/pass.h \
	lib/ops/conv/products.c \
	lib/ops/conv/selftest.c \
	lib/ops/conv/vendor.c \
	lib/ops/conv/windows.c lib/ops/conv/windows.h
