dist_man_MANS = docs/man/gpuarray.1 docs/man/libgpuarray.3
dist_doc_DATA = $(sort $(wildcard $(srcdir)/docs/*.md)) docs/speed.svg

# `make html` builds the API reference in docs/html, and `make install-html` installs it.
EXTRA_DIST += docs/api/Doxyfile docs/api/filter.awk

if HAVE_DOXYGEN
html-local: docs/html/index.html
else
html-local:
	@echo 'The API reference needs Doxygen. Install it, and run configure again.' >&2; false
endif

docs/html/index.html: docs/api/Doxyfile docs/api/filter.awk $(include_HEADERS) $(pkginclude_HEADERS)
	$(AM_V_GEN)rm -rf docs/html && $(MKDIR_P) docs/html && \
		VERSION='$(VERSION)' SOURCE='$(abs_top_srcdir)' AWK='$(AWK)' \
		$(DOXYGEN) $(srcdir)/docs/api/Doxyfile

install-html-local: html-local
	cd docs/html && find . -type f -exec $(INSTALL_DATA) -D {} '$(DESTDIR)$(htmldir)/api/{}' \;

uninstall-local:
	rm -rf '$(DESTDIR)$(htmldir)/api'

mostlyclean-local:
	rm -rf docs/html
