check_LTLIBRARIES += t/interop/libsupport.la
t_interop_libsupport_la_SOURCES = t/interop/support.c t/interop/support.h t/interop/files.h
INTEROP_LDADD = t/interop/libsupport.la $(TEXT_LDADD)

C_TESTS += \
	t/interop/dlpack.t \
	t/interop/dlpack_abi.t \
	t/interop/event.t \
	t/interop/ipc.t \
	t/interop/large_files.t \
	t/interop/native.t \
	t/interop/npz.t \
	t/interop/npz_damaged.t \
	t/interop/pinned.t \
	t/interop/wrap.t

t_interop_dlpack_t_LDADD = $(INTEROP_LDADD)
t_interop_event_t_LDADD = $(INTEROP_LDADD)
t_interop_ipc_t_LDADD = $(INTEROP_LDADD)
t_interop_large_files_t_LDADD = $(INTEROP_LDADD)
t_interop_native_t_LDADD = $(INTEROP_LDADD)
t_interop_npz_t_LDADD = $(INTEROP_LDADD)
t_interop_npz_damaged_t_LDADD = $(INTEROP_LDADD)
t_interop_pinned_t_LDADD = $(INTEROP_LDADD)
t_interop_wrap_t_LDADD = $(INTEROP_LDADD)

if HAVE_OPENCL
C_TESTS += t/interop/opencl.t
t_interop_opencl_t_SOURCES = t/interop/opencl.c
t_interop_opencl_t_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS)
t_interop_opencl_t_LDADD = $(INTEROP_LDADD) $(OPENCL_LIBS)
endif

SHELL_TESTS += t/interop/peers.sh t/interop/standin.sh
EXTRA_DIST += t/interop/exchange.py
