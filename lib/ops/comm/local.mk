libgpuarray_la_SOURCES += \
	lib/ops/comm/agree.c lib/ops/comm/agree.h \
	lib/ops/comm/broker.c \
	lib/ops/comm/cargo.c lib/ops/comm/cargo.h \
	lib/ops/comm/collectives.c \
	lib/ops/comm/comm.c lib/ops/comm/comm.h \
	lib/ops/comm/compose.c \
	lib/ops/comm/interface.c \
	lib/ops/comm/launcher.c lib/ops/comm/launcher.h \
	lib/ops/comm/messages.c \
	lib/ops/comm/move.c lib/ops/comm/move.h \
	lib/ops/comm/net.c lib/ops/comm/net.h \
	lib/ops/comm/rendezvous.c lib/ops/comm/rendezvous.h \
	lib/ops/comm/sockets.c lib/ops/comm/sockets.h \
	lib/ops/comm/start.c lib/ops/comm/start.h \
	lib/ops/comm/thread.h \
	lib/ops/comm/waiting.c lib/ops/comm/waiting.h \
	lib/ops/comm/watchdog.c lib/ops/comm/watchdog.h
