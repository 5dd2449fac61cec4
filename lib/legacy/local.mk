# The API of libgpuarray 0.7. It is built without -Ilib, and so can use only the public API.
LEGACY_CPPFLAGS = -I$(top_srcdir)/include -I$(top_srcdir)/lib/legacy/include

noinst_LTLIBRARIES += lib/legacy/liblegacy.la
libgpuarray_la_LIBADD += lib/legacy/liblegacy.la
lib_legacy_liblegacy_la_CPPFLAGS = $(LEGACY_CPPFLAGS)
lib_legacy_liblegacy_la_SOURCES = \
	lib/legacy/argmax.c \
	lib/legacy/array.c lib/legacy/array.h \
	lib/legacy/blas.c \
	lib/legacy/buffer.c lib/legacy/buffer.h \
	lib/legacy/buffer_blas.c \
	lib/legacy/bytes.c \
	lib/legacy/collectives.c \
	lib/legacy/comm.c \
	lib/legacy/context.c lib/legacy/context.h \
	lib/legacy/copies.c \
	lib/legacy/devices.c \
	lib/legacy/elemwise.c lib/legacy/elemwise.h \
	lib/legacy/elemwise_call.c \
	lib/legacy/error.c \
	lib/legacy/extensions.c \
	lib/legacy/kernel.c lib/legacy/kernel.h \
	lib/legacy/launch.c \
	lib/legacy/operands.c \
	lib/legacy/print.c \
	lib/legacy/products.c lib/legacy/products.h \
	lib/legacy/properties.c \
	lib/legacy/props.c \
	lib/legacy/reshape.c \
	lib/legacy/source.c lib/legacy/source.h \
	lib/legacy/take.c \
	lib/legacy/types.c lib/legacy/types.h \
	lib/legacy/util.c \
	lib/legacy/views.c

legacyincludedir = $(pkgincludedir)
legacyinclude_HEADERS = \
	lib/legacy/include/gpuarray/abi_version.h \
	lib/legacy/include/gpuarray/array.h \
	lib/legacy/include/gpuarray/blas.h \
	lib/legacy/include/gpuarray/buffer.h \
	lib/legacy/include/gpuarray/buffer_blas.h \
	lib/legacy/include/gpuarray/buffer_collectives.h \
	lib/legacy/include/gpuarray/collectives.h \
	lib/legacy/include/gpuarray/config.h \
	lib/legacy/include/gpuarray/elemwise.h \
	lib/legacy/include/gpuarray/error.h \
	lib/legacy/include/gpuarray/ext_cuda.h \
	lib/legacy/include/gpuarray/extension.h \
	lib/legacy/include/gpuarray/kernel.h \
	lib/legacy/include/gpuarray/legacy.h \
	lib/legacy/include/gpuarray/types.h \
	lib/legacy/include/gpuarray/util.h

CLUDA = lib/legacy/cluda/atomics.h lib/legacy/cluda/prelude.cl lib/legacy/cluda/prelude.cu \
	lib/legacy/cluda/words.h

EXTRA_DIST += $(CLUDA)
BUILT_SOURCES += lib/legacy/cluda/embedded.h
CLEANFILES += lib/legacy/cluda/embedded.h

lib/legacy/cluda/embedded.h: lib/kernels/embed.awk $(CLUDA)
	$(AM_V_GEN)$(MKDIR_P) lib/legacy/cluda && \
	(cd $(srcdir) && $(AWK) -f lib/kernels/embed.awk $(CLUDA)) >$@.new && mv $@.new $@
