check_LTLIBRARIES += t/custom/libcustom.la
t_custom_libcustom_la_SOURCES = t/custom/common.c t/custom/common.h

C_TESTS += \
	t/custom/building.t \
	t/custom/map.t \
	t/custom/reduce.t \
	t/custom/refusals.t \
	t/custom/whole.t

check_PROGRAMS += t/custom/compiles

CUSTOM_LDADD = t/custom/libcustom.la t/engine/libcommon.la $(LDADD)
t_custom_building_t_LDADD = $(CUSTOM_LDADD)
t_custom_compiles_LDADD = $(CUSTOM_LDADD)
t_custom_map_t_LDADD = $(CUSTOM_LDADD)
t_custom_reduce_t_LDADD = $(CUSTOM_LDADD)
t_custom_refusals_t_LDADD = $(CUSTOM_LDADD)
t_custom_whole_t_LDADD = $(CUSTOM_LDADD)

SHELL_TESTS += \
	t/custom/building_nvrtc.sh \
	t/custom/compiles_nvrtc.sh
MORE_TESTS += t/custom/map_as_gpu.sh t/custom/reduce_as_gpu.sh
