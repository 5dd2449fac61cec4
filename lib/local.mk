lib_LTLIBRARIES = libgpuarray.la
libgpuarray_la_SOURCES =
nodist_libgpuarray_la_SOURCES =
libgpuarray_la_CPPFLAGS = $(AM_CPPFLAGS) -DGPI_MODULE_DIR='"$(moduledir)"'
libgpuarray_la_LIBADD = $(SYSTEM_LIBS)
EXTRA_libgpuarray_la_DEPENDENCIES = lib/libgpuarray.map
EXTRA_DIST += lib/libgpuarray.map

# The soname stays libgpuarray.so.3, that of libgpuarray 0.7.6, whose ABI this release extends.
# nodelete: our threads and fork handlers must outlive a dlclose.
# -Bsymbolic-functions: our own calls to public functions skip the PLT.
libgpuarray_la_LDFLAGS = -version-info 4:0:1 $(NO_UNDEFINED) -Wl,-z,nodelete \
	-Wl,-Bsymbolic-functions -Wl,--version-script=$(srcdir)/lib/libgpuarray.map

include lib/core/local.mk
include lib/kernels/local.mk
include lib/cpu/local.mk
include lib/codegen/local.mk
include lib/fuse/local.mk
include lib/array/local.mk
include lib/ops/local.mk
include lib/ops/comm/local.mk
include lib/ops/conv/local.mk
include lib/ops/custom/local.mk
include lib/ops/fft/local.mk
include lib/ops/index/local.mk
include lib/ops/linalg/local.mk
include lib/ops/nn/local.mk
include lib/ops/sort/local.mk
include lib/interop/local.mk
include lib/io/local.mk
include lib/profile/local.mk
include lib/expr/local.mk
include lib/legacy/local.mk
