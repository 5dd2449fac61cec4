# The engine: views, transfers, deferred evaluation, its bounds, and the process around it.
check_LTLIBRARIES += t/engine/libcommon.la
t_engine_libcommon_la_SOURCES = t/engine/common.c t/engine/common.h

C_TESTS += \
	t/engine/bounds.t \
	t/engine/caches.t \
	t/engine/create.t \
	t/engine/errors.t \
	t/engine/fusion.t \
	t/engine/memory.t \
	t/engine/ordering.t \
	t/engine/process.t \
	t/engine/soak.t \
	t/engine/threads.t \
	t/engine/transfer.t \
	t/engine/views.t

SHELL_TESTS += t/engine/cpu.sh t/engine/library.sh t/engine/nvrtc.sh
check_PROGRAMS += t/engine/compiles t/engine/digest

ENGINE_LDADD = t/engine/libcommon.la $(LDADD)
t_engine_bounds_t_LDADD = $(ENGINE_LDADD)
t_engine_caches_t_LDADD = $(ENGINE_LDADD)
t_engine_create_t_LDADD = $(ENGINE_LDADD)
t_engine_errors_t_LDADD = $(ENGINE_LDADD)
t_engine_fusion_t_LDADD = $(ENGINE_LDADD)
t_engine_memory_t_LDADD = $(ENGINE_LDADD)
t_engine_ordering_t_LDADD = $(ENGINE_LDADD)
t_engine_process_t_LDADD = $(ENGINE_LDADD)
t_engine_soak_t_LDADD = $(ENGINE_LDADD)
t_engine_threads_t_LDADD = $(ENGINE_LDADD)
t_engine_transfer_t_LDADD = $(ENGINE_LDADD)
t_engine_views_t_LDADD = $(ENGINE_LDADD)
t_engine_compiles_LDADD = $(ENGINE_LDADD)
