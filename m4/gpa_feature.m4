# What the checks for optional dependencies share. Each feature ends in one of three ways:
#   gpa_found   it is built;
#   gpa_absent  it is not installed: a line in the summary, or an error if it was asked for;
#   gpa_broken  it is installed but unusable: always an error.
# No check needs a GPU or a driver, and all of them work when cross-compiling.

# GPA_FEATURE_FUNCTIONS
AC_DEFUN([GPA_FEATURE_FUNCTIONS], [
AC_REQUIRE([AC_PROG_CPP])
AC_REQUIRE([AC_PROG_SED])
AC_CHECK_TOOL([READELF], [readelf], [false])

gpa_summary=
gpa_multiarch=`$CC -print-multiarch 2>/dev/null`
: "${gpa_multiarch:=$host_cpu-linux-gnu}"

# gpa_begin MODULE OPTION REQUEST: starts on a feature. REQUEST is the value of --with-OPTION.
gpa_begin () {
  gpa_module=$[]1 gpa_option=$[]2 gpa_request=$[]3
}

# gpa_summarize LINE...
gpa_summarize () {
  gpa_label=$gpa_module
  for gpa_line; do
    gpa_summary="$gpa_summary
`printf '  %-13s%s' "$gpa_label" "$gpa_line"`"
    gpa_label=
  done
}

# gpa_found VERSION FILE [NOTE]
gpa_found () {
  gpa_summarize "yes: $[]1 ($[]2)" ${3:+"$[]3"}
}

# gpa_broken PROBLEM FIX
gpa_broken () {
  AC_MSG_ERROR([$[]1.
$[]2.
To build without it, pass --without-$gpa_option.], [1])
}

# gpa_absent PROBLEM FIX [WARNING]
gpa_absent () {
  test -z "$gpa_request" || gpa_broken "--with-$gpa_option was given, but $[]1" "$[]2"
  gpa_summarize "no: $[]1" ${3:+"WARNING: $[]3."} "$[]2."
}

# gpa_wanted: false, with a line in the summary, if the feature was turned off.
gpa_wanted () {
  test "x$gpa_request" != xno && return
  gpa_summarize "no: turned off by --without-$gpa_option"
  false
}

# gpa_find_header NAME FOLDER...: sets gpa_header to the first such file.
gpa_find_header () {
  gpa_name=$[]1 gpa_header=
  shift
  for gpa_dir; do
    test -f "$gpa_dir/$gpa_name" && gpa_header=$gpa_dir/$gpa_name && return
  done
  false
}

# gpa_find_library NAME FOLDER...: sets gpa_library to the first NAME.so, or else NAME.so.N, since
# Python wheels have no unversioned link.
gpa_find_library () {
  gpa_name=$[]1 gpa_library=
  shift
  for gpa_dir; do
    for gpa_file in "$gpa_dir/$gpa_name.so" "$gpa_dir/$gpa_name".so.[[0-9]]*; do
      test -f "$gpa_file" && gpa_library=$gpa_file && return
    done
  done
  false
}

# gpa_macro NAME HEADER: prints the number that the header defines.
gpa_macro () {
  $SED -n "s/^@%:@ *define  *$[]1  *\([[0-9]][[0-9]]*\).*/\1/p" "$[]2" | $SED 1q
}

# gpa_version HEADER MAJOR MINOR PATCH: prints the version that those macros define, or is false.
gpa_version () {
  test -f "$[]1" || return
  echo "`gpa_macro $[]2 "$[]1"`.`gpa_macro $[]3 "$[]1"`.`gpa_macro $[]4 "$[]1"`" | grep '^[[0-9]].*[[0-9]]$'
}

# gpa_include_flag FOLDER: prints the flag for a vendor's headers, whose warnings are not ours.
gpa_include_flag () {
  test "$[]1" -ef /usr/include || test "$[]1" -ef /usr/include/$gpa_multiarch ||
    AS_ECHO(["-isystem $[]1"])
}

# gpa_examine_library FILE: sets gpa_soname, gpa_major (from the soname), gpa_link (flags for the
# compiler) and gpa_runpath (flags for libtool). A library outside the system's own folders gets a
# RUNPATH, so that nobody needs LD_LIBRARY_PATH.
gpa_examine_library () {
  gpa_soname=`LC_ALL=C $READELF -d "$[]1" 2>/dev/null | $SED -n 's/.*(SONAME).*\@<:@\(.*\)\@:>@.*/\1/p'`
  test -n "$gpa_soname" ||
    gpa_broken "$[]1 is not a shared library with a soname, as read by $READELF" \
      "Reinstall it, and check that binutils is installed"
  gpa_major=`AS_ECHO(["$gpa_soname"]) | $SED 's/.*\.so\.\([[0-9]]*\).*/\1/'`
  gpa_dir=`AS_DIRNAME(["$[]1"])`
  gpa_dir=`cd "$gpa_dir" && pwd -P`
  AS_CASE([$gpa_dir], [*/stubs],
    [gpa_broken "$[]1 is a link-time stub, which cannot run" "Name the folder of the real library"])

  gpa_link=-l:$gpa_soname gpa_runpath=
  for gpa_system in /usr/lib/$gpa_multiarch /usr/lib64 /usr/lib; do
    test "$[]1" -ef "$gpa_system/$gpa_soname" && return
  done
  test -f "$gpa_dir/$gpa_soname" ||
    gpa_broken "$[]1 is loaded by the name $gpa_soname, which is missing from $gpa_dir" \
      "Reinstall it"
  gpa_link="-L$gpa_dir $gpa_link" gpa_runpath="-R $gpa_dir"
}

# gpa_locate_header NAME FLAGS: sets gpa_header to the file that the compiler takes for <NAME>.
gpa_locate_header () {
  AS_ECHO(["@%:@include <$[]1>"]) >conftest.c
  gpa_header=`$CPP $[]2 $CPPFLAGS conftest.c 2>&AS_MESSAGE_LOG_FD |
    $SED -n "s|^@%:@ [[0-9]]* \"\(.*/$[]1\)\".*|\1|p" | $SED 's|//*|/|g; 1q'`
  rm -f conftest.c
  test -n "$gpa_header"
}

# gpa_links HEADER FUNCTION CFLAGS LIBS: whether a program that uses the function links. If so, sets
# gpa_library to the file that defines it; if not, gpa_complaint to the compiler's first.
gpa_links () {
  gpa_saved_CPPFLAGS=$CPPFLAGS gpa_saved_LDFLAGS=$LDFLAGS gpa_saved_LIBS=$LIBS
  gpa_linked=false
  CPPFLAGS="$[]3 $CPPFLAGS"
  for gpa_flag in $[]4; do
    AS_CASE([$gpa_flag], [-L*], [LDFLAGS="$gpa_flag $LDFLAGS"])
  done
  LIBS="$[]4 -Wl,--allow-shlib-undefined $LIBS"
  AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[@%:@include <$][1>]], [[void *volatile used = (void *)$][2; return !used;]])],
    [gpa_linked=true
     gpa_library=`LC_ALL=C $CC -o conftest$EXEEXT $CFLAGS $CPPFLAGS $LDFLAGS conftest.$ac_ext \
       $LIBS -Wl,-y,$[]2 2>&1 | $SED -n "s/^\(.*: \)\{0,1\}\([[^:]]*\): .*definition of $[]2.*/\2/p" |
       $SED 1q`],
    [gpa_complaint=`grep -E 'error|undefined|incompatible|cannot find' conftest.err | $SED 1q`])
  CPPFLAGS=$gpa_saved_CPPFLAGS LDFLAGS=$gpa_saved_LDFLAGS LIBS=$gpa_saved_LIBS
  $gpa_linked
}

# gpa_must_link HEADER FUNCTION CFLAGS LIBS FIX: gpa_links, for a header that has been found.
gpa_must_link () {
  gpa_links "$[]1" "$[]2" "$[]3" "$[]4" ||
    gpa_broken "$gpa_header is installed, but a program that uses it does not build with
\"$[]3 $[]4\":
  $gpa_complaint
config.log has the rest of the compiler's messages" "$[]5"
}

# gpa_pkg_config PACKAGE: sets gpa_cflags and gpa_libs, or empties them and is false.
gpa_pkg_config () {
  gpa_cflags= gpa_libs=
  test -n "$PKG_CONFIG" && $PKG_CONFIG --exists "$[]1" || return
  for gpa_flag in `$PKG_CONFIG --cflags "$[]1"`; do
    AS_CASE([$gpa_flag], [-I*], [gpa_flag=`gpa_include_flag "${gpa_flag@%:@-I}"`])
    gpa_cflags="$gpa_cflags${gpa_cflags:+ }$gpa_flag"
  done
  gpa_libs=`$PKG_CONFIG --libs "$[]1"`
}
])

# GPA_WITH(OPTION, [=DIR], HELP)
# Declares --with-OPTION. A folder, where one is allowed, is made absolute; any other is refused.
AC_DEFUN([GPA_WITH], [
AC_REQUIRE([GPA_FEATURE_FUNCTIONS])
AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1]m4_ifval([$2], [[@<:@$2@:>@]]), [$3 (default: if found)])])
m4_ifval([$2],
  [AS_CASE([$with_$1], [""|yes|no|/*], [], [with_$1=`pwd`/$with_$1])],
  [AS_CASE([$with_$1], [""|yes|no], [],
    [AC_MSG_ERROR([--with-$1 takes no value, but was given "$with_$1".
To use a copy outside the usual places, set PKG_CONFIG_PATH, or CPPFLAGS and LDFLAGS.])])])
])

# GPA_SUMMARY
AC_DEFUN([GPA_SUMMARY], [
cat >&AS_MESSAGE_FD <<EOF

$PACKAGE_STRING will be installed in $prefix, with these features:

  cpu          yes: built in$gpa_summary

EOF
])
