libgpuarray_la_SOURCES += \
	lib/ops/nn/activation.c \
	lib/ops/nn/batch_norm.c \
	lib/ops/nn/common.c lib/ops/nn/common.h \
	lib/ops/nn/dropout.c \
	lib/ops/nn/formula.h \
	lib/ops/nn/layer_norm.c \
	lib/ops/nn/loss.c \
	lib/ops/nn/pool.c \
	lib/ops/nn/rescale.c \
	lib/ops/nn/response_norm.c \
	lib/ops/nn/softmax.c \
	lib/ops/nn/window.c lib/ops/nn/window.h \
	lib/ops/nn/window_device.c \
	lib/ops/nn/window_host.c lib/ops/nn/window_loop.h
