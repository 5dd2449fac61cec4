# Convolution.
libgpuarray_la_SOURCES += \
	lib/ops/conv/blocks.c lib/ops/conv/blocks.h lib/ops/conv/blocks_loops.h \
	lib/ops/conv/call.c lib/ops/conv/call.h \
	lib/ops/conv/conv.c \
	lib/ops/conv/pass.c lib/ops/conv/pass.h \
	lib/ops/conv/products.c \
	lib/ops/conv/selftest.c \
	lib/ops/conv/slide.c lib/ops/conv/slide.h \
	lib/ops/conv/slide_device.c \
	lib/ops/conv/slide_host.c \
	lib/ops/conv/stem.c \
	lib/ops/conv/vendor.c
