C_TESTS += t/modules/backend.t t/modules/blas.t
t_modules_backend_t_SOURCES = t/modules/backend.c
t_modules_blas_t_SOURCES = t/modules/blas.c

MORE_TESTS += t/modules/configure.sh
SHELL_TESTS += t/modules/cuda.sh t/modules/cuda_libraries.sh \
	t/modules/loader.sh t/modules/opencl.sh t/modules/reference.sh t/modules/troubleshooting.sh
EXTRA_DIST += t/modules/common.sh t/modules/trees.sh

check_PROGRAMS += t/modules/exit_early t/modules/use_device
t_modules_exit_early_LDADD = libgpuarray.la
t_modules_use_device_LDADD = libgpuarray.la

# Naming a folder with -rpath makes libtool build a shared library that is never installed.
STANDIN_LDFLAGS = -shared -rpath /nowhere $(NO_UNDEFINED)

if HAVE_CUDA
check_LTLIBRARIES += t/modules/standin/libcuda.la
t_modules_standin_libcuda_la_SOURCES = t/modules/standin/standin.h \
	t/modules/standin/devices.c t/modules/standin/kernels.c t/modules/standin/memory.c
t_modules_standin_libcuda_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CFLAGS)
t_modules_standin_libcuda_la_LDFLAGS = $(STANDIN_LDFLAGS) -version-info 1
t_modules_standin_libcuda_la_LIBADD = $(SYSTEM_LIBS)
endif

# cuBLAS gives its symbols its soname as their version.
if HAVE_CUBLAS
check_LTLIBRARIES += t/modules/standin/libcublas.la
t_modules_standin_libcublas_la_SOURCES = t/modules/standin/cublas.c
t_modules_standin_libcublas_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUBLAS_CFLAGS)
t_modules_standin_libcublas_la_LDFLAGS = $(STANDIN_LDFLAGS) -version-info $(CUDA_MAJOR) \
	-Wl,--default-symver
t_modules_standin_libcublas_la_LIBADD = t/modules/standin/libcuda.la
endif

# So does cuDNN.
if HAVE_CUDNN
check_LTLIBRARIES += t/modules/standin/libcudnn.la
t_modules_standin_libcudnn_la_SOURCES = t/modules/standin/cudnn.c
t_modules_standin_libcudnn_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDNN_CFLAGS)
t_modules_standin_libcudnn_la_LDFLAGS = $(STANDIN_LDFLAGS) -version-info 9 -Wl,--default-symver
t_modules_standin_libcudnn_la_LIBADD = t/modules/standin/libcuda.la
endif

if HAVE_NCCL
check_LTLIBRARIES += t/modules/standin/libnccl.la
t_modules_standin_libnccl_la_SOURCES = t/modules/standin/nccl.c
t_modules_standin_libnccl_la_CPPFLAGS = $(AM_CPPFLAGS) $(NCCL_CFLAGS)
t_modules_standin_libnccl_la_LDFLAGS = $(STANDIN_LDFLAGS) -version-info 2
t_modules_standin_libnccl_la_LIBADD = t/modules/standin/libcuda.la
endif

EXTRA_DIST += t/modules/standin/run.sh

SHELL_TESTS += t/modules/privileged.sh
