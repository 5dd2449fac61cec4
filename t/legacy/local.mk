# The API of libgpuarray 0.7. .ci/legacy runs more, with Debian's headers and pygpu.
check_LTLIBRARIES += t/legacy/libsupport.la
t_legacy_libsupport_la_SOURCES = t/legacy/support.c t/legacy/support.h
t_legacy_libsupport_la_CPPFLAGS = $(LEGACY_CPPFLAGS)
LEGACY_LDADD = t/legacy/libsupport.la $(LDADD)

C_TESTS += \
	t/legacy/blas.t \
	t/legacy/buffers.t \
	t/legacy/collectives.t \
	t/legacy/contexts.t \
	t/legacy/copies.t \
	t/legacy/elemwise.t \
	t/legacy/extensions.t \
	t/legacy/kernels.t \
	t/legacy/types.t \
	t/legacy/views.t

t_legacy_blas_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_blas_t_LDADD = $(LEGACY_LDADD)
t_legacy_buffers_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_buffers_t_LDADD = $(LEGACY_LDADD)
t_legacy_collectives_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_collectives_t_LDADD = $(LEGACY_LDADD)
t_legacy_contexts_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_contexts_t_LDADD = $(LEGACY_LDADD)
t_legacy_copies_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_copies_t_LDADD = $(LEGACY_LDADD)
t_legacy_elemwise_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_elemwise_t_LDADD = $(LEGACY_LDADD)
t_legacy_extensions_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_extensions_t_LDADD = $(LEGACY_LDADD)
t_legacy_kernels_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_kernels_t_LDADD = $(LEGACY_LDADD)
t_legacy_types_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_types_t_LDADD = $(LEGACY_LDADD)
t_legacy_views_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_legacy_views_t_LDADD = $(LEGACY_LDADD)

if HAVE_CUDA
C_TESTS += t/legacy/cuda.t
t_legacy_cuda_t_SOURCES = t/legacy/cuda.c
t_legacy_cuda_t_CPPFLAGS = $(LEGACY_CPPFLAGS) $(CUDA_CFLAGS)
t_legacy_cuda_t_LDADD = $(LEGACY_LDADD)
endif

SHELL_TESTS += t/legacy/interface.sh t/legacy/standin.sh
