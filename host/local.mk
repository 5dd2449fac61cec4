if HAVE_BLAS
module_LTLIBRARIES += modules/host-blas.la
modules_host_blas_la_SOURCES = host/blas.c host/fork.c host/fork.h
modules_host_blas_la_CPPFLAGS = $(AM_CPPFLAGS) $(BLAS_CFLAGS)
modules_host_blas_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_host_blas_la_LIBADD = $(BLAS_LIBS) $(MODULE_LIBS)
endif

if HAVE_FFTW
module_LTLIBRARIES += modules/host-fft.la
modules_host_fft_la_SOURCES = $(FFT_COMMON) host/fft.c
modules_host_fft_la_CPPFLAGS = $(AM_CPPFLAGS) $(FFTW_CFLAGS)
modules_host_fft_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_host_fft_la_LIBADD = $(FFTW_LIBS) $(MODULE_LIBS)
endif

if HAVE_LAPACK
module_LTLIBRARIES += modules/host-solver.la
modules_host_solver_la_SOURCES = host/fork.c host/fork.h host/solver.c modules/solver.h
modules_host_solver_la_CPPFLAGS = $(AM_CPPFLAGS) $(LAPACK_CFLAGS)
modules_host_solver_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_host_solver_la_LIBADD = $(LAPACK_LIBS) $(MODULE_LIBS)
endif

if HAVE_ZLIB
module_LTLIBRARIES += modules/host-zlib.la
modules_host_zlib_la_SOURCES = host/zlib.c
modules_host_zlib_la_CPPFLAGS = $(AM_CPPFLAGS) $(ZLIB_CFLAGS)
modules_host_zlib_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_host_zlib_la_LIBADD = $(ZLIB_LIBS) $(MODULE_LIBS)
endif

if HAVE_MPI
module_LTLIBRARIES += modules/host-mpi.la
modules_host_mpi_la_SOURCES = host/mpi.c host/mpi_channel.h host/mpi_session.c
modules_host_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
modules_host_mpi_la_LDFLAGS = $(MODULE_LDFLAGS)
modules_host_mpi_la_LIBADD = $(MPI_LIBS) $(MODULE_LIBS)
endif
