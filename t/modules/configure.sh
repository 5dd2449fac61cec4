#!/bin/bash
# configure, on small made-up installations.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"
# shellcheck source=t/modules/trees.sh
. "$top_srcdir/t/modules/trees.sh"

unset CUDA_PREFIX CUDA_HOME CUDA_PATH CUDNN_ENABLED BLAS_CFLAGS BLAS_LIBS MPI_CFLAGS MPI_LIBS
cd "$scratch" && scratch=$(pwd -P) || exit
triplet=$($CC -dumpmachine)
multiarch=$($CC -print-multiarch)
: "${multiarch:=${triplet%%-*}-linux-gnu}"

# configure refuses a source folder that holds a build, so it gets one of its own.
mkdir source build
ln -s "$top_srcdir"/{build-aux,include} source
cp -p "$top_srcdir/configure" source

# An nvcc outside any toolkit, and other usual places, hide this machine's own CUDA.
make_nvcc() {
    mkdir -p "$1/bin" && touch "$1/bin/nvcc" && chmod +x "$1/bin/nvcc"
}
make_nvcc elsewhere
PATH=$scratch/elsewhere/bin:$PATH

# Automake waits a second for the sake of the files that it creates, and these runs create none.
cp elsewhere/bin/{nvcc,sleep}

# A preprocessor without the system's folders hides this machine's own headers.
header bare/limits.h
bare="CPP=$CC -E -nostdinc -I$scratch/bare"

# Where the plain shell is not bash, it is faster, and shows any use of bash's extensions.
export CONFIG_SHELL=/bin/sh

# configure ARGUMENT...: with OpenCL, BLAS and Doxygen off unless the arguments say otherwise. It
# prints the summary or the error, and then the flags that it chose.
configure() (
    cd build && cp ../answers cache || exit
    ../source/configure --no-create --cache-file=cache CXX=no \
        gpa_cv_cuda_places="$scratch/usual" gpa_cv_cuda_addon_places="$scratch/addons" \
        --without-opencl --without-blas --without-zlib --without-mpi --without-lapack --without-fftw \
        --without-doxygen --without-python "$@" >output || exit
    sed -n '/will be installed/,$p' output
    grep -E '^[A-Z]+_(CFLAGS|LIBS)=' config.log
)

# accepts NAME WORDS... -- ARGUMENT...
accepts() {
    expect 0 "$@"
}

# stops NAME WORDS... -- ARGUMENT...
stops() {
    expect 1 "$@"
}

expect() {
    local argument command=()
    for argument in "${@:3}"; do
        command+=("$argument")
        [[ $argument != -- ]] || command+=(configure)
    done
    check "$2" says "$1" "${command[@]}"
}

# The first run's answers about the compiler serve the others, which makes them several times faster.
touch answers
accepts "absent features are lines in the summary" \
    "cuda         no: no toolkit was found" "Install CUDA 12 or 13" \
    "cuda-dnn     no: it needs the cuda module" "opencl       no: turned off by --without-opencl" --
grep -v -e ^ac_cv_env_ -e ^gpa_cv_cuda build/cache >answers

# finds NAME ROOT INCLUDE-FOLDER LIB-FOLDER MAJOR
finds() {
    local lib=$scratch/$2/$4
    toolkit "${@:2}"
    cudnn "$2/$3" "$lib" "$5"
    nccl "$2/$3" "$lib" "$5"
    accepts "$1" "yes: CUDA $5.4" "yes: cuBLAS $5.2" "yes: cuDNN 9.5.1 ($lib/libcudnn.so.9)" \
        "yes: NCCL 2.21.5 ($lib/libnccl.so.2)" "CUDA_CFLAGS='-isystem $scratch/$2/$3'" \
        "NVRTC_LIBS='-L$lib -l:libnvrtc.so.$5 -R $lib'" -- --with-cuda="$scratch/$2"
}
target=targets/${triplet%%-*}-linux
finds "a toolkit with lib64" wide include lib64 12
finds "a toolkit with lib only" plain include lib 13
finds "NVIDIA's layout" nvidia "$target/include" "$target/lib" 12
finds "Debian's layout" debian include "lib/$multiarch" 12

toolkit conda "$target/include" "$target/lib"
cudnn conda/{include,lib} 12
ln -s "$scratch/conda/$target"/lib/* conda/lib
accepts "conda's layout, with the libraries taken through lib" "yes: cuDNN 9.5.1" \
    "CUDA_CFLAGS='-isystem $scratch/conda/$target/include'" \
    "-l:libnvrtc.so.12 -R $scratch/conda/lib'" -- --with-cuda="$scratch/conda"

toolkit wheels13 cu13/include cu13/lib 13
rm wheels13/cu13/lib/libnvrtc.so
cudnn wheels13/cudnn/{include,lib} 13
accepts "the wheels for CUDA 13" "-l:libnvrtc.so.13 -R $scratch/wheels13/cu13/lib'" \
    "-l:libcudnn.so.9 -R $scratch/wheels13/cudnn/lib'" -- --with-cuda="$scratch/wheels13/cu13"
echo "#include <nv/target>" >>wheels13/cu13/include/cublas_api.h
stops "the wheels for CUDA 13 without CCCL" "cu13/include/cublas_api.h needs nv/target" nvidia-cuda-cccl -- \
    --with-cuda="$scratch/wheels13" "$bare"

runtime wheels/cuda_runtime/include "" 12
mkdir -p wheels/cuda_nvcc/include && mv wheels/cuda_runtime/include/crt wheels/cuda_nvcc/include
nvrtc wheels/cuda_nvrtc/{include,lib} 12 12
cublas wheels/cublas/{include,lib} 12 12
cudnn wheels/cudnn/{include,lib} 12
nccl wheels/nccl/{include,lib} 12
accepts "the wheels for CUDA 12, in a relative folder" "-R $scratch/wheels/"{cuda_nvrtc,cudnn,nccl}"/lib'" \
    "-l:libcublas.so.12 -R $scratch/wheels/cublas/lib'" -- --with-cuda=../wheels

stops "--with-cuda without a toolkit" "--with-cuda was given, but no toolkit" -- --with-cuda
toolkit usual
make_nvcc conda
accepts "the usual places are searched" "($scratch/usual/lib/libnvrtc.so)" --
accepts "nvcc comes before the usual places" "($scratch/conda/" -- PATH="$scratch/conda/bin:$PATH"
accepts "CUDA_PATH comes before nvcc" "($scratch/wide/" -- \
    PATH="$scratch/conda/bin:$PATH" CUDA_PATH="$scratch/wide"
accepts "CUDA_PREFIX comes before CUDA_HOME" "($scratch/plain/" -- \
    CUDA_PREFIX="$scratch/plain" CUDA_HOME="$scratch/wide"
stops "a named folder is never passed over" "--with-cuda=$scratch/elsewhere names no CUDA toolkit" -- \
    --with-cuda="$scratch/elsewhere" CUDA_HOME="$scratch/wide"
stops "nor is one named by CUDA_HOME, for CUDA_PATH" "CUDA_HOME=$scratch/elsewhere names no CUDA toolkit" -- \
    CUDA_HOME="$scratch/elsewhere" CUDA_PATH="$scratch/wide"

toolkit old include lib 11
stops "a toolkit that is too old" "old/include/cuda.h is from CUDA 11.4" "needs CUDA 12 or 13" -- \
    --with-cuda="$scratch/old"

toolkit mixed && runtime mixed/include "" 13
stops "a header and an NVRTC that differ, found unasked" "mixed/include/cuda.h is from CUDA 13.4" \
    "mixed/lib/libnvrtc.so is from CUDA 12" --without-cuda -- gpa_cv_cuda_places="$scratch/mixed"
accepts "--without-cuda ignores a broken toolkit" "no: turned off by --without-cuda" -- \
    gpa_cv_cuda_places="$scratch/mixed" --without-cuda

toolkit parts && cublas parts/{include,lib} 13 12
stops "a cuBLAS header and library that differ" "parts/include/cublas_api.h is from cuBLAS 13.2" \
    "parts/lib/libcublas.so.12 is from cuBLAS 12" -- --with-cuda="$scratch/parts"
rm parts/lib/libcublas* && cublas parts/{include,lib} 13 13
stops "a cuBLAS for another CUDA" "libcublas.so.13 is for CUDA 13" "cuda.h is from CUDA 12.4" -- \
    --with-cuda="$scratch/parts"
rm parts/*/*cublas*
stops "--with-cub without nvcc" "--with-cub was given" cuda-nvcc-12-4 -- --with-cuda="$scratch/parts" --with-cub
accepts "a toolkit alone gets a warning, and the packages for the rest" "WARNING: matrix products on CUDA" \
    libcublas-dev-12-4 "cuda-dnn     no: cudnn.h is not in" libcudnn9-dev-cuda-12 \
    "cuda-nccl    no: nccl.h is not in" libnccl-dev -- --with-cuda="$scratch/parts"
header parts/include/cufft.h "#define CUFFT_VER_"{"MAJOR 12","MINOR 0","PATCH 0"}
make_library parts/lib/libcufft.so.12 "int cufftXtMakePlanMany(void) { return 0; }"
stops "a cuFFT for another CUDA" "libcufft.so.12 is for CUDA 13" "cuda.h is from CUDA 12.4" -- \
    --with-cuda="$scratch/parts"
rm parts/*/*cufft*
rm parts/lib/libnvrtc-builtins*
stops "NVRTC without its builtins" "without libnvrtc-builtins.so" -- --with-cuda="$scratch/parts"

toolkit solver
header solver/include/cusolver_common.h "  #define CUSOLVER_VER_"{"MAJOR 12","MINOR 0","PATCH 4"}
make_library solver/lib/libcusolver.so.11 "int cusolverDnCreate;"
stops "a cuSOLVER header and library that differ" "cusolver_common.h is from cuSOLVER 12.0.4" \
    "libcusolver.so.11 is from cuSOLVER 11" -- --with-cuda="$scratch/solver"

toolkit stubbed include lib/stubs && ln -s lib/stubs stubbed/lib64
stops "stubs never become a RUNPATH" "link-time stub" -- --with-cuda="$scratch/stubbed"

# The toolkit in the usual place is CUDA 12, with neither cuDNN nor NCCL.
stops "CUDNN_ENABLED=1 requires cuDNN" "--with-cudnn was given, but cudnn.h is not in" -- CUDNN_ENABLED=1
stops "--with-nccl without CUDA" "cuda module is not being built" -- --with-nccl --without-cuda
stops "a folder named for cuDNN is never passed over" "--with-cudnn=$scratch/usual names a folder with no" -- \
    --with-cuda="$scratch/wide" --with-cudnn="$scratch/usual"
cudnn dnn/{include,lib} 12 9.5 9.8
nccl collective/{include,lib} 12 22
accepts "cuDNN and NCCL in folders of their own come before the toolkit's" \
    "($scratch/dnn/lib/libcudnn.so.9)" "yes: NCCL 2.22.5" "-R $scratch/"{dnn,collective}"/lib'" -- \
    --with-cuda="$scratch/wide" --with-cudnn="$scratch/dnn" --with-nccl="$scratch/collective"
rm dnn/lib/libcudnn_ops*
stops "cuDNN without its parts" "cannot run without libcudnn_ops.so.9" -- --with-cudnn="$scratch/dnn"

# addon FUNCTION ARGUMENT...: makes it the only one in the usual place for cuDNN and NCCL.
addon() {
    rm -rf addons && "$1" addons/{include,lib} "${@:2}"
}
addon cudnn 12 7.6
stops "cuDNN 7, whose version is in cudnn.h" "addons/include/cudnn.h is from cuDNN 7.6.1" \
    "needs cuDNN 9" --without-cudnn --
addon cudnn 12 8.9
stops "cuDNN 8" "addons/include/cudnn_version.h is from cuDNN 8.9.1" "needs cuDNN 9" --
accepts "--without-cudnn ignores it, and CUDNN_ENABLED" "no: turned off by --without-cudnn" -- \
    --without-cudnn CUDNN_ENABLED=1
addon cudnn 12 9.5 8.9
stops "a cuDNN header and library that differ" "addons/include/cudnn_version.h is from cuDNN 9.5.1" \
    "addons/lib/libcudnn.so.8 is from cuDNN 8" --
addon cudnn 12 9.5 9.1
stops "a cuDNN library older than its header" "libcudnn.so.9 is from the older cuDNN 9.1.1" --
addon cudnn 11
stops "a cuDNN for another CUDA" "addons/lib/libcudnn.so.9 is cuDNN 9.5.1 for CUDA 11" \
    "usual/include/cuda.h is from CUDA 12.4" "needs cuDNN 9" --

# Only running that cuDNN would show its fault, whereas NCCL's can be read.
cross=(--build="${triplet%%-*}-unknown-freebsd" --host="$triplet")
accepts "cross-compiling runs nothing, and says what is left unchecked" "yes: CUDA 12.4" "yes: cuDNN 9.5.1" \
    "is checked when it is loaded" -- "${cross[@]}"
addon nccl 13
stops "an NCCL for another CUDA, even when cross-compiling" "libnccl.so.2 is NCCL 2.21.5 for CUDA 13" \
    --without-nccl -- "${cross[@]}"
addon nccl 12 15
stops "an NCCL that is too old" "nccl.h is from NCCL 2.15.5" "needs NCCL 2.16 or a later 2.x" --

header prefix/include/CL/cl.h "int clEnqueueFillBuffer(void);"
make_library prefix/lib/libOpenCL.so.1 "int clEnqueueFillBuffer(void) { return 0; }"
ln -s libOpenCL.so.1 prefix/lib/libOpenCL.so
header prefix/OpenCL.pc "Name: OpenCL" "Description: made up" "Version: 3.0" \
    "Cflags: -I$scratch/prefix/include" "Libs: -L$scratch/prefix/lib -lOpenCL"
alone=(--without-cuda "$bare" PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR="$scratch/prefix")

accepts "OpenCL without CLBlast gets a warning" "WARNING: matrix products on OpenCL" libclblast-dev \
    "-l:libOpenCL.so.1 -R $scratch/prefix/lib'" -- "${alone[@]}" --with-opencl
stops "--with-clblast without CLBlast" "--with-clblast was given" libclblast-dev -- \
    "${alone[@]}" --with-opencl --with-clblast
stops "--with-clblast without OpenCL" "opencl module is not being built" -- "${alone[@]}" --with-clblast
stops "--with-clblast=DIR without CLBlast there" "$scratch/prefix names no CLBlast" -- \
    "${alone[@]}" --with-opencl --with-clblast="$scratch/prefix"

header clblast/include/clblast_c.h "#define CLBLAST_VERSION_"{"MAJOR 1","MINOR 6","PATCH 3"} \
    "int CLBlastSgemmStridedBatched(void);"
make_library clblast/lib64/libclblast.so.1 "int CLBlastSgemmStridedBatched(void) { return 0; }"
accepts "CLBlast in a folder of its own" "yes: CLBlast 1.6.3" "-R $scratch/clblast/lib64'" -- \
    "${alone[@]}" --with-opencl --with-clblast="$scratch/clblast"

stops "--with-vkfft without VkFFT" "vkFFT.h was not found" libvkfft-dev -- \
    "${alone[@]}" --with-opencl --with-vkfft
header vkfft/vkFFT/vkFFT.h "static int VkFFTGetVersion() {" "return 10304; }"
accepts "a copy of VkFFT's source" "yes: VkFFT 1.3.4" "-isystem $scratch/vkfft/vkFFT'" -- \
    "${alone[@]}" --with-opencl --with-vkfft="$scratch/vkfft"
sed -i s/10304/10217/ vkfft/vkFFT/vkFFT.h
stops "a VkFFT that is too old" "older than 1.2.26" -- \
    "${alone[@]}" --with-opencl --with-vkfft="$scratch/vkfft"
stops "--with-fftw without FFTW" "fftw3.h was not found" libfftw3-dev -- "${alone[@]}" --with-fftw

make_library prefix/lib/libOpenCL.so.1 "int from_opencl_1_1;"
stops "an OpenCL loader that does not link" "prefix/include/CL/cl.h is installed, but" \
    "undefined " --without-opencl -- "${alone[@]}" --with-opencl
rm prefix/OpenCL.pc
stops "--with-opencl without OpenCL" "CL/cl.h was not found" ocl-icd-opencl-dev -- \
    "${alone[@]}" --with-opencl

stops "--with-blas without a CBLAS" "cblas.h was not found" libopenblas-dev -- "${alone[@]}" --with-blas
stops "--with-lapack without LAPACKE" "lapacke.h was not found" liblapacke-dev -- "${alone[@]}" --with-lapack
stops "--with-zlib without zlib" "zlib.h was not found" zlib1g-dev -- "${alone[@]}" --with-zlib
header blas/cblas.h "void cblas_zgemm(void);"
make_library blas/libmine.so "void cblas_zgemm(void) {}"
accepts "BLAS_LIBS chooses the CBLAS" "yes: CBLAS ($scratch/blas/libmine.so)" "-R $scratch/blas'" -- \
    "${alone[@]}" --with-blas BLAS_CFLAGS="-I$scratch/blas" BLAS_LIBS="-L$scratch/blas -lmine"
header mpi/mpi.h "#define MPI_"{"VERSION 3","SUBVERSION 1"} "void MPI_Comm_idup(void);"
make_library mpi/libmine.so "void MPI_Comm_idup(void) {}"
accepts "MPI_LIBS chooses the MPI" "yes: MPI 3.1 ($scratch/mpi/libmine.so)" "-R $scratch/mpi'" -- \
    "${alone[@]}" --with-mpi MPI_CFLAGS="-I$scratch/mpi" MPI_LIBS="-L$scratch/mpi -lmine"
make_library mpi/libold.so "void MPI_Comm_dup(void) {}"
stops "an MPI from before version 3" "mpi/mpi.h is installed, but" --without-mpi -- \
    "${alone[@]}" --with-mpi MPI_CFLAGS="-I$scratch/mpi" MPI_LIBS="-L$scratch/mpi -lold"

stops "--with-doxygen without Doxygen" "no Doxygen that runs" "Install doxygen" -- \
    --without-cuda --with-doxygen DOXYGEN="$scratch/doxygen"

stops "an interpreter that was named is never passed over" "names no Python 3.11 or later" -- \
    --without-cuda --with-python="$scratch/python"
stops "--with-python without the shared library" "needs the shared library" -- \
    --without-cuda --with-python --disable-shared --enable-static
if [[ ${PYTHON-} ]]; then
    accepts "Python is in the summary" "python       yes: Python 3." "($PYTHON)" -- \
        --without-cuda --with-python="$PYTHON"
else
    skip "Python is in the summary" "configure found no Python"
fi

done_testing
