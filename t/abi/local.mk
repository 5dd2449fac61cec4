C_TESTS += t/abi/unknown.t
SHELL_TESTS += t/abi/offered.sh
EXTRA_DIST += t/abi/libgpuarray.abi t/abi/names.txt t/abi/private.abignore

PHONY_TARGETS += record-interface
record-interface: all
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/t/abi/offered.sh --record
	PYTHONPATH=python $(PYTHON) -B $(srcdir)/t/python/test_offered.py >$(srcdir)/t/python/data/names.txt
