# Each pytest file is a TAP program. configure makes PYTHON_TESTS name them.
PYTHON_TEST_FILES = $(call python_find,t/python,-name 'test_*.py')
TESTS += $(PYTHON_TESTS)
PY_LOG_DRIVER = $(TAP_DRIVER)
PY_LOG_COMPILER = bash $(srcdir)/t/python/run.sh

EXTRA_DIST += $(call python_find,t/python,! -name '*.pyc' ! -name '*.log' ! -name '*.trs')

# PYTHON=... runs them with another interpreter, which needs no other build.
PHONY_TARGETS += check-python
check-python:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(PYTHON_TESTS)' check_PROGRAMS= check_LTLIBRARIES=
