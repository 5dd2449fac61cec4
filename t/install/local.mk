SHELL_TESTS += t/install/advice.sh

EXTRA_DIST += \
	t/install/common.sh \
	t/install/downstream.sh \
	t/install/downstream/CMakeLists.txt \
	t/install/downstream/Makefile.am \
	t/install/downstream/configure.ac \
	t/install/downstream/meson.build \
	t/install/downstream/plain.mk \
	t/install/downstream/program.c \
	t/install/files.sh \
	t/install/pip.sh \
	t/install/python.sh \
	t/install/readme_example.sh \
	t/install/run.sh

# Hiding pkg-config's usual folders keeps another installed copy from passing in place of this one.
installcheck-local:
	CC='$(CC)' CXX='$(CXX)' LDFLAGS='$(LDFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' \
	PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR='$(DESTDIR)$(pkgconfigdir)' \
	PKG_CONFIG_SYSROOT_DIR='$(DESTDIR)' PATH="$(DESTDIR)$(bindir):$$PATH" \
	LD_LIBRARY_PATH="$(DESTDIR)$(libdir)$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}" \
	PYTHON='$(PYTHON)' PYTHONPATH='$(DESTDIR)$(PYTHON_DIR)' \
		bash $(srcdir)/t/install/run.sh
