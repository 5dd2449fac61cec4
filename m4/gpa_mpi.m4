# GPA_MPI
# Finds an MPI of version 3 or later. Sets MPI_CFLAGS, MPI_LIBS and the conditional HAVE_MPI.
AC_DEFUN([GPA_MPI], [
GPA_WITH([mpi], [], [run communicators under mpirun])
AC_ARG_VAR([MPI_CFLAGS], [compiler flags for mpi.h, to go with MPI_LIBS])
AC_ARG_VAR([MPI_LIBS], [linker flags for the MPI to use, instead of searching for one])

# mpi-c is Debian's name for the one that its mpirun belongs to. Fedora keeps each MPI out of the
# search paths until its environment module is loaded.
gpa_mpi_locate () {
  if test -n "$MPI_LIBS"; then
    gpa_cflags=$MPI_CFLAGS gpa_libs=$MPI_LIBS
    gpa_locate_header mpi.h "$gpa_cflags" ||
      gpa_broken "MPI_LIBS is set, but mpi.h is not found with MPI_CFLAGS=\"$MPI_CFLAGS\"" \
        "Correct them, or unset them"
  else
    gpa_pkg_config mpi-c || gpa_pkg_config ompi-c || gpa_pkg_config mpich ||
      { test "$cross_compiling" != yes && gpa_pkg_config /usr/lib64/openmpi/lib/pkgconfig/ompi-c.pc; } ||
      gpa_libs=-lmpi
    gpa_locate_header mpi.h "$gpa_cflags"
  fi
}

gpa_have_mpi=no
gpa_begin host-mpi mpi "$with_mpi"
AS_IF([gpa_wanted], [
  gpa_fix="Install libopenmpi-dev (Debian) or openmpi-devel (Fedora), or set MPI_CFLAGS and MPI_LIBS"
  AC_MSG_CHECKING([for MPI])
  AS_IF([gpa_mpi_locate], [
    AC_MSG_RESULT([$gpa_header])
    gpa_mpi_name="MPI `gpa_macro MPI_VERSION "$gpa_header"`.`gpa_macro MPI_SUBVERSION "$gpa_header"`"
    gpa_value=`gpa_version "$gpa_header" OMPI_MAJOR_VERSION OMPI_MINOR_VERSION OMPI_RELEASE_VERSION` &&
      gpa_mpi_name="Open MPI $gpa_value"
    gpa_must_link mpi.h MPI_Comm_idup "$gpa_cflags" "$gpa_libs" "$gpa_fix"
    gpa_examine_library "$gpa_library"
    gpa_have_mpi=yes MPI_CFLAGS=$gpa_cflags MPI_LIBS="${MPI_LIBS:-$gpa_link} $gpa_runpath"
    gpa_found "$gpa_mpi_name" "$gpa_dir/$gpa_soname"
  ], [
    AC_MSG_RESULT([no])
    gpa_absent "mpi.h was not found" "$gpa_fix"
  ])
])
AM_CONDITIONAL([HAVE_MPI], [test $gpa_have_mpi = yes])
])
