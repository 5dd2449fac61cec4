DEVICE_CODE = \
	lib/kernels/angles.cl \
	lib/kernels/angles.cu \
	lib/kernels/bundles.cl \
	lib/kernels/compact.h \
	lib/kernels/compensated.h \
	lib/kernels/complex.h \
	lib/kernels/complex_math.h \
	lib/kernels/custom.h \
	lib/kernels/custom_map.h \
	lib/kernels/custom_native.cu \
	lib/kernels/custom_reduce.h \
	lib/kernels/custom_sweep.h \
	lib/kernels/exchange.h \
	lib/kernels/group_scan.h \
	lib/kernels/index.h \
	lib/kernels/integer.h \
	lib/kernels/mma.h \
	lib/kernels/order.h \
	lib/kernels/philox.h \
	lib/kernels/prelude.cl \
	lib/kernels/prelude.cu \
	lib/kernels/real.h \
	lib/kernels/repeatable.h \
	lib/kernels/scan_arguments.h \
	lib/kernels/scan_columns.h \
	lib/kernels/scan_part.h \
	lib/kernels/scan_rows.h \
	lib/kernels/scatter.h \
	lib/kernels/search.h \
	lib/kernels/search_arguments.h \
	lib/kernels/slide.h \
	lib/kernels/slide_arguments.h \
	lib/kernels/slide_positions.h \
	lib/kernels/sort_arguments.h \
	lib/kernels/sort_count.h \
	lib/kernels/sort_keys.h \
	lib/kernels/sort_scatter.h \
	lib/kernels/sort_split.h \
	lib/kernels/sort_tile.h \
	lib/kernels/stem.h \
	lib/kernels/tally.h \
	lib/kernels/tally_bins.h \
	lib/kernels/types.h \
	lib/kernels/variates.h \
	lib/kernels/window.h \
	lib/kernels/window_access.h \
	lib/kernels/window_arguments.h \
	lib/kernels/window_point.h \
	lib/kernels/window_taps.h

EXTRA_DIST += $(DEVICE_CODE) lib/kernels/prelude_c.h lib/kernels/embed.awk
BUILT_SOURCES += lib/kernels/embedded.h
CLEANFILES += lib/kernels/embedded.h

lib/kernels/embedded.h: lib/kernels/embed.awk $(DEVICE_CODE)
	$(AM_V_GEN)$(MKDIR_P) lib/kernels && \
	(cd $(srcdir) && $(AWK) -f lib/kernels/embed.awk $(DEVICE_CODE)) >$@.new && mv $@.new $@
