C_TESTS += t/docs/migration.t t/docs/samples.t
SHELL_TESTS += t/docs/pages.sh
check_PROGRAMS += t/docs/tutorial

t_docs_migration_t_SOURCES = t/docs/migration.c
t_docs_migration_t_CPPFLAGS = $(LEGACY_CPPFLAGS)
t_docs_samples_t_LDADD = $(TEXT_LDADD)
t_docs_tutorial_LDADD = libgpuarray.la

BUILT_SOURCES += t/docs/samples/stamp
EXTRA_DIST += t/docs/extract.awk

t/docs/samples/stamp: t/docs/extract.awk $(dist_doc_DATA)
	$(AM_V_GEN)rm -rf $(@D) && $(MKDIR_P) $(@D) && \
		$(AWK) -v folder=$(@D) -f $(srcdir)/t/docs/extract.awk $(filter %.md,$^) && touch $@
