# The build is not recursive: each folder has a local.mk that adds to these variables.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(top_srcdir)/include -I$(top_srcdir)/lib -I$(top_builddir)/lib
AM_CFLAGS = -std=gnu11 -fvisibility=hidden -ffp-contract=off $(WARN_CFLAGS)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE README.md quickstart .ci/packages.sh post-install.sh rpm/gpuarray.spec \
	rpm/rpmlint.toml
TESTS =
PHONY_TARGETS =

pkgconfig_DATA = gpuarray.pc

# Modules are built as modules/NAME.la and installed as $(moduledir)/NAME.so.
moduledir = $(pkglibdir)
module_LTLIBRARIES =
MODULE_LDFLAGS = -module -avoid-version -shared $(NO_UNDEFINED) \
	$(if $(filter modules/cuda%,$@),$(CUDA_RUNPATH:%=-R %))

# Folders that the CUDA modules search before the one that configure found. That one has the
# toolkit's exact version in its name, which a package's users may not share.
CUDA_RUNPATH =

# The tool finds the library relative to itself, so that a tree works wherever it is unpacked.
tools_gpuarray_LDFLAGS = \
	-Wl,-rpath,'$$ORIGIN/$(shell realpath -ms --relative-to='$(bindir)' '$(libdir)')'

# The library looks for modules in a folder beside itself. This link makes that hold in the build
# tree too, so that programs run there as they do once installed.
all-local: all-python
	@$(MKDIR_P) .libs
	@test -h .libs/$(PACKAGE) || $(LN_S) ../modules/.libs .libs/$(PACKAGE)

# The advice comes last, and in a parallel `make install` it waits for the library.
install-data-local: $(filter install-exec-am,$(MAKECMDGOALS))
install-data-hook:
	@test -n '$(DESTDIR)' || test '$(build_triplet)' != '$(host_triplet)' || \
	PKG_CONFIG='$(PKG_CONFIG)' $(SHELL) $(srcdir)/post-install.sh \
		'$(libdir)' '$(pkgconfigdir)' '$(bindir)' '$(PYTHON)' '$(PYTHON_DIR)'

uninstall-hook: uninstall-python
	rmdir '$(DESTDIR)$(moduledir)' '$(DESTDIR)$(pkgincludedir)' '$(DESTDIR)$(docdir)' \
		2>/dev/null || :

# Enough to show that a build with other flags or another compiler computes, in seconds. Only these
# programs are built.
QUICK_TESTS = t/engine/fusion.t t/engine/library.sh t/install/advice.sh t/modules/blas.t \
	t/text/expr_values.t t/values/casts.t t/values/ops_real.t

PHONY_TARGETS += check-quick distcheck-quick
check-quick distcheck-quick:
	GPUARRAY_TEST_DEVICES=cpu $(MAKE) $(AM_MAKEFLAGS) $(@:-quick=) \
		TESTS='$(QUICK_TESTS)' check_PROGRAMS='$(filter %.t,$(QUICK_TESTS))'

AM_DISTCHECK_CONFIGURE_FLAGS = --enable-static

dist-hook:
	@sed 1q $(srcdir)/debian/changelog | grep -qF '($(VERSION))' && \
	grep -qx 'Version: *$(VERSION)' $(srcdir)/rpm/gpuarray.spec || \
	{ echo 'Set the version to $(VERSION) in debian/changelog and rpm/gpuarray.spec.' >&2; false; }

include include/local.mk
include lib/local.mk
include modules/local.mk
include cuda/local.mk
include opencl/local.mk
include host/local.mk
include python/local.mk
include tools/local.mk
include examples/local.mk
include bench/local.mk
include docs/local.mk
include t/local.mk
include debian/local.mk

.PHONY: $(PHONY_TARGETS)
