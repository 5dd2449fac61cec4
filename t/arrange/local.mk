# Manipulation, creation from positions, and what can be asked of a dtype.
C_TESTS += \
	t/arrange/copies.t \
	t/arrange/dtypes.t \
	t/arrange/grids.t \
	t/arrange/reinterpret.t \
	t/arrange/views.t

t_arrange_copies_t_LDADD = $(ENGINE_LDADD)
t_arrange_grids_t_LDADD = $(ENGINE_LDADD)
t_arrange_reinterpret_t_LDADD = $(ENGINE_LDADD)
t_arrange_views_t_LDADD = $(ENGINE_LDADD)
