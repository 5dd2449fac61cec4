# GPA_COMPILER
# Checks the platform and the C compiler. Sets WARN_CFLAGS, NO_UNDEFINED, SYSTEM_LIBS and the
# conditional X86_64.
AC_DEFUN([GPA_COMPILER], [
AS_CASE([$host_os], [linux*], [], [AC_MSG_ERROR([gpuarray runs on Linux only, not on $host_os])])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARN_CFLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Wstrict-prototypes -Wmissing-prototypes"
AS_IF([test "x$enable_werror" = xyes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([WARN_CFLAGS])

AC_CACHE_CHECK([whether $CC keeps IEEE arithmetic], [gpa_cv_ieee],
  [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if defined __FAST_MATH__ || (defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__)
#error
#endif
int ieee;]])], [gpa_cv_ieee=yes], [gpa_cv_ieee=no])])
AS_IF([test "$gpa_cv_ieee" = no],
  [AC_MSG_ERROR([CFLAGS turn on fast maths, which breaks NaNs and accurate sums.
Remove -ffast-math, -Ofast or -ffinite-math-only from: $CFLAGS])])

dnl Clang leaves a sanitizer's symbols for the program to supply.
AS_CASE(["$CC $CFLAGS"], [*-fsanitize=*], [NO_UNDEFINED=], [NO_UNDEFINED=-Wl,--no-undefined])
AC_SUBST([NO_UNDEFINED])

dnl Before glibc 2.34, dlopen and threads are in libraries of their own.
gpa_saved_LIBS=$LIBS
LIBS=-lm
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([dlopen was not found in libc or libdl])])
AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads were not found])])
AC_SUBST([SYSTEM_LIBS], [$LIBS])
LIBS=$gpa_saved_LIBS

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
])
