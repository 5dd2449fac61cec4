OPENCL_COMMON = opencl/errors.c opencl/errors.h

if HAVE_OPENCL
module_LTLIBRARIES += modules/opencl.la
modules_opencl_la_SOURCES = $(OPENCL_COMMON) \
	opencl/devices.c opencl/devices.h opencl/drain.c opencl/drain.h opencl/events.c opencl/events.h \
	opencl/icd.c opencl/icd.h opencl/interop.c opencl/interop.h \
	opencl/kernel.c opencl/kernel.h opencl/module.c opencl/native.c opencl/native.h \
	opencl/queue.c opencl/queue.h
modules_opencl_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS)
modules_opencl_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_opencl_la_LIBADD = $(OPENCL_LIBS) $(MODULE_LIBS)
endif

if HAVE_CLBLAST
module_LTLIBRARIES += modules/opencl-blas.la
modules_opencl_blas_la_SOURCES = $(OPENCL_COMMON) opencl/blas.c
modules_opencl_blas_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS) $(CLBLAST_CFLAGS)
modules_opencl_blas_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_opencl_blas_la_LIBADD = $(CLBLAST_LIBS) $(MODULE_LIBS)
endif

if HAVE_VKFFT
module_LTLIBRARIES += modules/opencl-fft.la
modules_opencl_fft_la_SOURCES = $(FFT_COMMON) $(OPENCL_COMMON) opencl/fft.c
modules_opencl_fft_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS) $(VKFFT_CFLAGS)
modules_opencl_fft_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_opencl_fft_la_LIBADD = $(OPENCL_LIBS) $(MODULE_LIBS)
endif
