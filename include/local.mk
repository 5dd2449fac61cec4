include_HEADERS = include/gpuarray.h

pkginclude_HEADERS = \
	include/gpuarray/assign.h \
	include/gpuarray/base.h \
	include/gpuarray/cache.h \
	include/gpuarray/context.h \
	include/gpuarray/conv.h \
	include/gpuarray/create.h \
	include/gpuarray/custom.h \
	include/gpuarray/device.h \
	include/gpuarray/dlpack.h \
	include/gpuarray/dtype.h \
	include/gpuarray/einsum.h \
	include/gpuarray/elementwise.h \
	include/gpuarray/event.h \
	include/gpuarray/expr.h \
	include/gpuarray/factor.h \
	include/gpuarray/fft.h \
	include/gpuarray/indexing.h \
	include/gpuarray/ipc.h \
	include/gpuarray/linalg.h \
	include/gpuarray/log.h \
	include/gpuarray/manipulate.h \
	include/gpuarray/native.h \
	include/gpuarray/ndarray.h \
	include/gpuarray/norm.h \
	include/gpuarray/npy.h \
	include/gpuarray/npz.h \
	include/gpuarray/pinned.h \
	include/gpuarray/preload.h \
	include/gpuarray/print.h \
	include/gpuarray/random.h \
	include/gpuarray/reduce.h \
	include/gpuarray/scalar.h \
	include/gpuarray/scan.h \
	include/gpuarray/search.h \
	include/gpuarray/selftest.h \
	include/gpuarray/sets.h \
	include/gpuarray/solve.h \
	include/gpuarray/sort.h \
	include/gpuarray/statistics.h \
	include/gpuarray/status.h \
	include/gpuarray/transfer.h \
	include/gpuarray/view.h \
	include/gpuarray/wrap.h
