# The Python packages. Their files are found by wildcard, which Automake's own rules cannot use.

# python_find FOLDER, TEST: the files under $(srcdir)/FOLDER that pass find's test.
python_find = $(sort $(shell cd '$(srcdir)' && find $1 -type f ! -name '.*' \( $2 \)))

PYTHON_PACKAGES = $(patsubst $(srcdir)/%/__init__.py,%,$(wildcard $(srcdir)/python/*/__init__.py))
PYTHON_FILES = $(call python_find,$(PYTHON_PACKAGES),-name '*.py' -o -name '*.pyi' -o -name py.typed)
EXTENSION_C_FILES = $(call python_find,python/src,-name '*.c')
EXTENSION_OBJECTS = $(EXTENSION_C_FILES:.c=.o)
EXTENSION = gpuarray/_core.abi3.so

EXTRA_DIST += $(PYTHON_FILES) $(call python_find,python/src,-name '*.[ch]' -o -name '*.def') \
	$(call python_find,python/backend,-name '*.py') python/pyproject.toml python/README.md

if HAVE_PYTHON
EXTENSION_CPPFLAGS = -I$(top_srcdir)/include -I$(top_srcdir)/python/src $(PYTHON_CFLAGS) \
	-DPy_LIMITED_API=0x030B0000

python/src/%.o: python/src/%.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && \
	$(CC) $(EXTENSION_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) -fPIC -MMD -MP -c -o $@ $<

-include $(wildcard $(EXTENSION_OBJECTS:.o=.d))

# The extension is linked twice, because it finds the library by another path once installed. Under
# one prefix that path is relative, so that the tree can be moved.
EXTENSION_RUNPATH_built = $$ORIGIN/../../.libs
EXTENSION_RUNPATH_installed = $(if $(filter $(exec_prefix)/%,$(PYTHON_DIR)),$$ORIGIN/$(shell \
	realpath -ms --relative-to='$(PYTHON_DIR)/gpuarray' '$(libdir)'),$(libdir))

python/%/_core.abi3.so: $(EXTENSION_OBJECTS) libgpuarray.la
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && \
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -o $@ $(EXTENSION_OBJECTS) .libs/libgpuarray.so -lm \
		-Wl,-rpath,'$(EXTENSION_RUNPATH_$*)'

# With python/ of the build folder on PYTHONPATH, links lead to the sources as they are edited.
all-python: $(EXTENSION_OBJECTS) python/built/_core.abi3.so python/installed/_core.abi3.so
	@test '$(srcdir)' -ef . || for package in $(PYTHON_PACKAGES); do \
		$(MKDIR_P) $$package && find $$package -maxdepth 1 -xtype l -delete && \
		find '$(abs_srcdir)'/$$package -mindepth 1 -maxdepth 1 ! -name __pycache__ ! -name '*.so' \
			-exec ln -sf -t $$package {} + || exit; \
	done
	@ln -sf ../built/_core.abi3.so python/$(EXTENSION)

# Users may not be able to write bytecode there, and without it each import takes four times as
# long. A staged tree gets it from its package manager.
install-exec-local: all-python
	for file in $(PYTHON_FILES:python/%=%); do \
		$(INSTALL_DATA) -D '$(srcdir)'/python/$$file '$(DESTDIR)$(PYTHON_DIR)'/$$file || exit; \
	done
	$(INSTALL_PROGRAM) python/installed/_core.abi3.so '$(DESTDIR)$(PYTHON_DIR)/$(EXTENSION)'
	test -n '$(DESTDIR)' || \
		$(PYTHON) -m compileall -q $(PYTHON_PACKAGES:python/%='$(PYTHON_DIR)/%') || :

# Python adds its caches to the folders.
uninstall-python:
	rm -rf $(PYTHON_PACKAGES:python/%='$(DESTDIR)$(PYTHON_DIR)/%')

clean-python:
	rm -rf $(EXTENSION_OBJECTS) $(EXTENSION_OBJECTS:.o=.d) python/$(EXTENSION) python/built \
		python/installed
	test '$(srcdir)' -ef . || rm -rf $(PYTHON_PACKAGES)
else
all-python uninstall-python clean-python:
endif

PHONY_TARGETS += all-python uninstall-python clean-python
