# GPA_CUDA
# Finds one CUDA toolkit, and takes everything from it alone. Sets CUDA_CFLAGS, NVRTC_LIBS,
# CUDA_MAJOR and the conditional HAVE_CUDA. The checks for its other libraries use
# gpa_cuda_find_header and gpa_cuda_find_library.
AC_DEFUN([GPA_CUDA], [
GPA_WITH([cuda], [=DIR], [build the CUDA modules, with the toolkit in DIR])

gpa_cuda_oldest=12 gpa_cuda_newest=13
gpa_cuda_fix="Install CUDA $gpa_cuda_oldest or $gpa_cuda_newest (NVIDIA's cuda-toolkit package), or name it with --with-cuda=DIR"
: "${gpa_cv_cuda_places=/usr/local/cuda /opt/cuda${CONDA_PREFIX:+ $CONDA_PREFIX} /usr}"

# gpa_cuda_search FUNCTION NAME FOLDER...: looks in the named folders of each part of
# $gpa_search_root. The parts are those of conda and of NVIDIA's installers, the root itself, and the
# Python wheels for CUDA 13 and 12, whose root is site-packages/nvidia.
gpa_cuda_search () {
  gpa_finder=$[]1 gpa_sought=$[]2
  shift 2
  gpa_arm=
  test "$host_cpu" = aarch64 && gpa_arm=targets/sbsa-linux/
  for gpa_part in "targets/$host_cpu-linux/" $gpa_arm "" cu13/ \
      cuda_runtime/ cuda_nvrtc/ cublas/ cufft/ cusolver/ cuda_nvcc/ cuda_cccl/ cudnn/ nccl/ \
      nvtx/; do
    for gpa_folder; do
      $gpa_finder "$gpa_sought" "$gpa_search_root/$gpa_part$gpa_folder" && return
    done
  done
  false
}

# gpa_cuda_find_header NAME: also adds the header's folder to gpa_cflags.
gpa_cuda_find_header () {
  gpa_cuda_search gpa_find_header "$[]1" include "include/$gpa_multiarch" || return
  gpa_flag=`gpa_include_flag "$gpa_dir"`
  AS_CASE([" $gpa_cflags "], [*" $gpa_flag "*], [], [gpa_cflags="$gpa_cflags${gpa_cflags:+ }$gpa_flag"])
}

# conda links its libraries from lib, and only from there do they find conda's own libstdc++.
gpa_cuda_find_library () {
  gpa_cuda_search gpa_find_library "$[]1" "lib/$gpa_multiarch" lib64 lib || return
  gpa_file=$gpa_search_root/lib/`AS_BASENAME(["$gpa_library"])`
  test ! "$gpa_file" -ef "$gpa_library" || gpa_library=$gpa_file
}

# gpa_cuda_add_runtime_headers HEADER: adds to gpa_cflags what the header includes through the CUDA
# runtime's, which the wheels keep in packages of their own.
gpa_cuda_add_runtime_headers () {
  gpa_cuda_find_header crt/host_defines.h ||
    gpa_broken "$[]1 needs crt/host_defines.h, which the toolkit lacks" \
      "Install cuda-crt (in Python: nvidia-cuda-crt, or nvidia-cuda-nvcc-cu12 for CUDA 12)"
  gpa_cuda_find_header nv/target && return
  dnl Only some releases include it from C.
  $CPP $gpa_cflags $CPPFLAGS "$[]1" 2>&1 >/dev/null | grep nv/target >/dev/null || return 0
  gpa_broken "$[]1 needs nv/target, which the toolkit lacks" \
    "Install cuda-cccl (in Python: nvidia-cuda-cccl, or nvidia-cuda-cccl-cu12 for CUDA 12)"
}

# gpa_cuda_try FOLDER
gpa_cuda_try () {
  gpa_cuda_root=${1%/} gpa_search_root=${1%/} gpa_cflags=
  gpa_cuda_find_header cuda.h
}

# gpa_cuda_insist FOLDER SETTING: a folder that the user named is never passed over for another.
gpa_cuda_insist () {
  gpa_cuda_try "$[]1" ||
    gpa_broken "$[]2=$[]1 names no CUDA toolkit: there is no include/cuda.h under it" \
      "Set $[]2 to the toolkit's top folder, such as /usr/local/cuda"
}

gpa_cuda_locate () {
  AS_CASE([$with_cuda], [/*], [gpa_cuda_insist "$with_cuda" --with-cuda; return])
  for gpa_variable in CUDA_PREFIX CUDA_HOME CUDA_PATH; do
    eval "gpa_value=\$$gpa_variable"
    AS_CASE([$gpa_value], [""], [continue], [/*], [], [gpa_value=`pwd`/$gpa_value])
    gpa_cuda_insist "$gpa_value" $gpa_variable
    return
  done
  if gpa_nvcc=`command -v nvcc` && gpa_nvcc=`readlink -f "$gpa_nvcc"`; then
    gpa_cuda_try "${gpa_nvcc%/*/*}" && return
  fi
  for gpa_place in $gpa_cv_cuda_places; do
    gpa_cuda_try "$gpa_place" && return
  done
  false
}

gpa_cuda_check_version () {
  gpa_cuda_h=$gpa_header
  gpa_value=`gpa_macro CUDA_VERSION "$gpa_cuda_h"`
  test -n "$gpa_value" || gpa_broken "$gpa_cuda_h does not define CUDA_VERSION" "$gpa_cuda_fix"
  gpa_cuda_major=$((gpa_value / 1000)) gpa_cuda_minor=$((gpa_value % 1000 / 10))
  gpa_cuda_version=$gpa_cuda_major.$gpa_cuda_minor
  test $gpa_cuda_major -ge $gpa_cuda_oldest && test $gpa_cuda_major -le $gpa_cuda_newest ||
    gpa_broken "$gpa_cuda_h is from CUDA $gpa_cuda_version, but gpuarray needs CUDA $gpa_cuda_oldest or $gpa_cuda_newest" \
      "$gpa_cuda_fix"
}

gpa_cuda_check_nvrtc () {
  gpa_fix="Install the NVRTC of CUDA $gpa_cuda_version (cuda-nvrtc-dev-$gpa_cuda_major-$gpa_cuda_minor), or name another toolkit with --with-cuda=DIR"
  gpa_cuda_find_header nvrtc.h ||
    gpa_broken "the toolkit in $gpa_cuda_root has no nvrtc.h" "$gpa_fix"
  gpa_cuda_find_library libnvrtc ||
    gpa_broken "the toolkit in $gpa_cuda_root has no libnvrtc.so" "$gpa_fix"
  gpa_nvrtc=$gpa_library
  gpa_examine_library "$gpa_nvrtc"
  test "$gpa_major" = $gpa_cuda_major ||
    gpa_broken "$gpa_cuda_h is from CUDA $gpa_cuda_version, but $gpa_nvrtc is from CUDA $gpa_major" "$gpa_fix"
  gpa_cuda_find_library libnvrtc-builtins ||
    gpa_broken "$gpa_nvrtc cannot compile without libnvrtc-builtins.so, which the toolkit lacks" "$gpa_fix"
  gpa_must_link nvrtc.h nvrtcGetSupportedArchs "$gpa_cflags" "$gpa_link" "$gpa_fix"
}

gpa_have_cuda=no gpa_have_nvtx=no
gpa_begin cuda cuda "$with_cuda"
AS_IF([gpa_wanted], [
  AC_MSG_CHECKING([for the CUDA toolkit])
  AS_IF([gpa_cuda_locate], [
    AC_MSG_RESULT([$gpa_cuda_root])
    gpa_cuda_check_version
    gpa_cuda_check_nvrtc
    gpa_have_cuda=yes
    AC_MSG_CHECKING([for NVTX, which names kernels in NVIDIA's tools])
    AS_IF([gpa_cuda_find_header nvtx3/nvToolsExt.h], [
      gpa_have_nvtx=yes
      AC_DEFINE([HAVE_NVTX], [1], [Define if the CUDA toolkit has NVTX's headers.])
    ])
    AC_MSG_RESULT([$gpa_have_nvtx])
    AC_SUBST([CUDA_CFLAGS], [$gpa_cflags])
    AC_SUBST([NVRTC_LIBS], ["$gpa_link $gpa_runpath"])
    AC_SUBST([CUDA_MAJOR], [$gpa_cuda_major])
    AC_DEFINE_UNQUOTED([GPI_CUDA_MAJOR], [$gpa_cuda_major], [The CUDA toolkit's major version.])
    AC_DEFINE_UNQUOTED([GPI_CUDA_MINOR], [$gpa_cuda_minor], [The CUDA toolkit's minor version.])
    gpa_found "CUDA $gpa_cuda_version" "$gpa_nvrtc"
  ], [
    AC_MSG_RESULT([no])
    gpa_absent "no toolkit was found through nvcc, or in $gpa_cv_cuda_places" "$gpa_cuda_fix"
  ])
])
AM_CONDITIONAL([HAVE_CUDA], [test $gpa_have_cuda = yes])
AM_CONDITIONAL([HAVE_NVTX], [test $gpa_have_nvtx = yes])
])
