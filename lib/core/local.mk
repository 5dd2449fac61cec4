libgpuarray_la_SOURCES += \
	lib/core/abi/dnn.h \
	lib/core/abi/fft.h \
	lib/core/abi/interop.h \
	lib/core/abi/solver.h \
	lib/core/abi/sort.h \
	lib/core/abi/transport.h \
	lib/core/abi/zlib.h \
	lib/core/arith.h \
	lib/core/blas.c lib/core/blas.h \
	lib/core/context.c lib/core/context.h \
	lib/core/contexts.h \
	lib/core/device.c lib/core/device.h \
	lib/core/dtype.c lib/core/dtype.h \
	lib/core/dtype_info.c \
	lib/core/error.c lib/core/error.h \
	lib/core/files.c lib/core/files.h \
	lib/core/handle.c lib/core/handle.h \
	lib/core/hash.h \
	lib/core/host.c lib/core/host.h \
	lib/core/host_interop.c lib/core/host_interop.h \
	lib/core/list.h \
	lib/core/log.c lib/core/log.h \
	lib/core/log_relay.h \
	lib/core/module.c lib/core/module.h \
	lib/core/module_abi.h \
	lib/core/op.c lib/core/op.h \
	lib/core/ops.def \
	lib/core/plan.c lib/core/plan.h \
	lib/core/pool.c lib/core/pool.h \
	lib/core/preload.c lib/core/preload.h \
	lib/core/probe.c lib/core/probe.h \
	lib/core/settings.c \
	lib/core/text.c lib/core/text.h \
	lib/core/vendor.c lib/core/vendor.h
