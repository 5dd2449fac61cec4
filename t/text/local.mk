check_LTLIBRARIES += t/text/libsupport.la
t_text_libsupport_la_SOURCES = t/text/support.c t/text/support.h
TEXT_LDADD = t/text/libsupport.la $(LDADD)

C_TESTS += \
	t/text/devices.t \
	t/text/disk_cache.t \
	t/text/exec.t \
	t/text/expr_errors.t \
	t/text/expr_names.t \
	t/text/expr_values.t \
	t/text/limits.t \
	t/text/locale.t \
	t/text/npy_load.t \
	t/text/npy_save.t \
	t/text/print.t

t_text_devices_t_LDADD = $(TEXT_LDADD)
t_text_disk_cache_t_LDADD = $(TEXT_LDADD)
t_text_exec_t_LDADD = $(TEXT_LDADD)
t_text_expr_errors_t_LDADD = $(TEXT_LDADD)
t_text_expr_names_t_LDADD = $(TEXT_LDADD)
t_text_expr_values_t_LDADD = $(TEXT_LDADD)
t_text_limits_t_LDADD = $(TEXT_LDADD)
t_text_locale_t_LDADD = $(TEXT_LDADD)
t_text_npy_load_t_LDADD = $(TEXT_LDADD)
t_text_npy_save_t_LDADD = $(TEXT_LDADD)
t_text_print_t_LDADD = $(TEXT_LDADD)

# The cache is internal, so its test has a copy of its own, with a limit that is quick to reach.
t_text_disk_cache_t_SOURCES = \
	lib/codegen/cache_folder.c \
	lib/codegen/disk_cache.c \
	lib/core/files.c \
	t/text/disk_cache.c
t_text_disk_cache_t_CPPFLAGS = $(AM_CPPFLAGS) -DGPI_CACHE_LIMIT=100000

SHELL_TESTS += t/text/examples.sh t/text/macros.sh t/text/tool.sh
EXTRA_DIST += t/text/cplusplus.cc
