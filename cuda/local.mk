if HAVE_CUDA
module_LTLIBRARIES += modules/cuda.la
modules_cuda_la_SOURCES = \
	cuda/compiler.c cuda/compiler.h cuda/context.c cuda/context.h cuda/devices.c cuda/devices.h \
	cuda/driver.c cuda/driver.h cuda/events.c cuda/events.h cuda/interop.c cuda/interop.h \
	cuda/kernel.c cuda/kernel.h cuda/module.c cuda/native.c cuda/native.h cuda/peer.c cuda/peer.h \
	cuda/queue.c cuda/queue.h cuda/spoilage.c cuda/spoilage.h cuda/staging.c cuda/staging.h
modules_cuda_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CFLAGS)
modules_cuda_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_cuda_la_LIBADD = $(NVRTC_LIBS) $(MODULE_LIBS)
if HAVE_NVTX
modules_cuda_la_SOURCES += cuda/ranges.c cuda/ranges.h
endif
endif

if HAVE_CUBLAS
module_LTLIBRARIES += modules/cuda-blas.la
modules_cuda_blas_la_SOURCES = cuda/blas.c
modules_cuda_blas_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUBLAS_CFLAGS)
modules_cuda_blas_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_cuda_blas_la_LIBADD = $(CUBLAS_LIBS) $(MODULE_LIBS)
endif

if HAVE_CUDNN
module_LTLIBRARIES += modules/cuda-dnn.la
modules_cuda_dnn_la_SOURCES = cuda/dnn.c cuda/dnn.h cuda/dnn_graph.c cuda/dnn_plans.c \
	cuda/dnn_run.c
modules_cuda_dnn_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDNN_CFLAGS)
modules_cuda_dnn_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_cuda_dnn_la_LIBADD = $(CUDNN_LIBS) $(MODULE_LIBS)
endif

if HAVE_NCCL
module_LTLIBRARIES += modules/cuda-nccl.la
modules_cuda_nccl_la_SOURCES = cuda/nccl.c
modules_cuda_nccl_la_CPPFLAGS = $(AM_CPPFLAGS) $(NCCL_CFLAGS)
modules_cuda_nccl_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_cuda_nccl_la_LIBADD = $(NCCL_LIBS) $(MODULE_LIBS)
endif

if HAVE_CUFFT
module_LTLIBRARIES += modules/cuda-fft.la
modules_cuda_fft_la_SOURCES = $(FFT_COMMON) cuda/fft.c
modules_cuda_fft_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUFFT_CFLAGS)
modules_cuda_fft_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_cuda_fft_la_LIBADD = $(CUFFT_LIBS) $(MODULE_LIBS)
endif

if HAVE_CUSOLVER
module_LTLIBRARIES += modules/cuda-solver.la
modules_cuda_solver_la_SOURCES = cuda/solver.c cuda/solver.h cuda/solver_batched.c \
	cuda/solver_looped.c modules/solver.h
modules_cuda_solver_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUSOLVER_CFLAGS)
modules_cuda_solver_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_cuda_solver_la_LIBADD = $(CUSOLVER_LIBS) $(MODULE_LIBS)
endif

EXTRA_DIST += cuda/sort_cub.cu
CLEANFILES += cuda/sort_cub.o

if HAVE_CUB
module_LTLIBRARIES += modules/cuda-sort.la
modules_cuda_sort_la_SOURCES = cuda/sort.c cuda/sort_cub.h
modules_cuda_sort_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUB_CFLAGS) \
	-DGPI_CUB_VERSION='"$(CUB_VERSION)"' -DGPI_CUB_ARCHS='"$(CUDA_ARCHS)"'
# libtool knows nothing of nvcc, so its object and the runtime go straight to the linker.
modules_cuda_sort_la_LDFLAGS = $(MODULE_LDFLAGS) -Wl,--exclude-libs,ALL \
	-Wl,cuda/sort_cub.o,$(CUDART_STATIC),-lstdc++,-ldl,-lpthread,-lrt
modules_cuda_sort_la_LIBADD = $(MODULE_LIBS)
EXTRA_modules_cuda_sort_la_DEPENDENCIES = cuda/sort_cub.o

cuda/sort_cub.o: cuda/sort_cub.cu cuda/sort_cub.h
	$(AM_V_GEN)$(MKDIR_P) cuda && \
	$(NVCC) -std=c++17 -O2 -DNVTX_DISABLE -Wno-deprecated-gpu-targets $(CUB_GENCODE) \
		-Xfatbin=-compress-all -Xcompiler=-fPIC,-fvisibility=hidden $(NVCCFLAGS) \
		-c $(srcdir)/cuda/sort_cub.cu -o $@
endif
