# GPA_PYTHON
# Finds a Python and its headers. Sets PYTHON, PYTHON_CFLAGS, PYTHON_DIR, PYTHON_TESTS and the
# conditional HAVE_PYTHON.
AC_DEFUN([GPA_PYTHON], [
AC_REQUIRE([GPA_FEATURE_FUNCTIONS])
AC_ARG_WITH([python], [AS_HELP_STRING([--with-python@<:@=PYTHON@:>@],
  [build the Python package, for the interpreter PYTHON (default: if found)])])
AC_ARG_VAR([PYTHON_DIR], [where the Python package is installed (default: the site-packages under the prefix)])

# gpa_python_try PROGRAM: false unless it runs and is recent enough. A virtual environment is known by
# the path of its interpreter, so links stay as they are.
gpa_python_try () {
  PYTHON=`"$[]1" -c 'import sys; sys.version_info < (3, 11) or print(sys.executable)' 2>&AS_MESSAGE_LOG_FD` &&
    test -n "$PYTHON"
}

# An interpreter that the user named is never passed over for another.
gpa_python_locate () {
  AS_CASE([$with_python], [""|yes], [], [
    gpa_python_try "$with_python" && return
    gpa_broken "--with-python=$with_python names no Python 3.11 or later" "Name an interpreter, such as /usr/bin/python3"])
  for gpa_name in python3 python3.14 python3.13 python3.12 python3.11; do
    gpa_python_try $gpa_name && return
  done
  false
}

# gpa_python_ask EXPRESSION: prints its value.
gpa_python_ask () {
  "$PYTHON" -c "import platform, sysconfig; print($[]1)" 2>&AS_MESSAGE_LOG_FD
}

# Prints the folder under the prefix that this Python searches, or else the one that it would search
# had it been installed there. Automake's own macro misses Debian's.
gpa_python_folder () {
  gpa_value=$exec_prefix
  test "x$gpa_value" != xNONE || gpa_value=$prefix
  test "x$gpa_value" != xNONE || gpa_value=$ac_default_prefix
  "$PYTHON" - "$gpa_value" <<\_GPA_EOF
import os, site, sys
searched = (os.path.relpath(path, sys.argv[[1]]) for path in site.getsitepackages())
usual = "lib/python%d.%d/site-packages" % sys.version_info[[:2]]
print("${exec_prefix}/" + next((path for path in searched if path.startswith("lib")), usual))
_GPA_EOF
}

gpa_python_check () {
  gpa_python_version=`gpa_python_ask 'platform.python_version()'`
  gpa_dir=`gpa_python_ask 'sysconfig.get_path("include")'`
  gpa_cflags=`gpa_include_flag "$gpa_dir"`
  AS_IF([test "`gpa_python_ask 'sysconfig.get_config_var("Py_GIL_DISABLED")'`" = 1], [
    gpa_absent "$PYTHON is free-threaded, and so lacks the stable ABI" "Name another with --with-python=PYTHON"
  ], [! gpa_find_header Python.h "$gpa_dir"], [
    gpa_absent "$PYTHON has no Python.h in $gpa_dir" "$gpa_fix"
  ], [
    gpa_must_link Python.h printf "$gpa_cflags" "" "$gpa_fix"
    gpa_have_python=yes
    AC_SUBST([PYTHON_CFLAGS], [$gpa_cflags])
    test -n "$PYTHON_DIR" || PYTHON_DIR=`gpa_python_folder`
    gpa_note="WARNING: it has no NumPy, which the package needs when it is imported."
    gpa_value=`gpa_python_ask '__import__("numpy").__version__'` &&
      gpa_python_version="$gpa_python_version with NumPy $gpa_value" gpa_note=
    gpa_found "Python $gpa_python_version" "$PYTHON" "$gpa_note"
  ])
}

gpa_have_python=no
gpa_begin python python "$with_python"
AS_IF([gpa_wanted], [
  gpa_fix="Install python3-dev (Debian) or python3-devel (Fedora), or name another with --with-python=PYTHON"
  AC_MSG_CHECKING([for Python])
  AS_IF([test "$enable_shared" = no], [
    AC_MSG_RESULT([no])
    gpa_absent "the package needs the shared library" "Leave out --disable-shared"
  ], [test "$cross_compiling" = yes && test -z "$with_python"], [
    AC_MSG_RESULT([no])
    gpa_absent "this is a cross-compilation" "Pass --with-python=PYTHON, with one that has the target's headers"
  ], [gpa_python_locate], [
    AC_MSG_RESULT([$PYTHON])
    gpa_python_check
  ], [
    AC_MSG_RESULT([no])
    gpa_absent "no Python 3.11 or later was found" "$gpa_fix"
  ])
])
test $gpa_have_python = yes || PYTHON=
AC_SUBST([PYTHON])
dnl Automake would take the words of a wildcard in TESTS for tests, but leaves a substitution alone.
AC_SUBST([PYTHON_TESTS], ['$(PYTHON_TEST_FILES)'])
AM_CONDITIONAL([HAVE_PYTHON], [test $gpa_have_python = yes])
])
