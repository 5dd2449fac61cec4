#!/bin/bash
# Usage: pip.sh FOLDER
#
# Installs the checkout with pip in each way, into fresh virtual environments, and fails if a test
# does. It leaves the sdist and the wheel in the folder. pip has to be able to fetch NumPy and build.
top_srcdir=$(realpath "$(dirname "$0")/../..") top_builddir=/nonexistent
# shellcheck source=t/tap.sh
. "$top_srcdir/t/tap.sh"

out=$(realpath -e "${1:?usage: pip.sh FOLDER}")
unset PYTHONPATH LD_LIBRARY_PATH PKG_CONFIG_PATH GPUARRAY_MODULE_PATH MAKEFLAGS
export GPUARRAY_DEVICE=cpu XDG_CACHE_HOME=$scratch/cache PIP_DISABLE_PIP_VERSION_CHECK=1
cd "$scratch" || exit

# A repository of the files as they are, committed or not.
git init -q repository
git -C "$top_srcdir" ls-files -zco --exclude-standard |
    tar -C "$top_srcdir" -c --null --ignore-failed-read -T - | tar -C repository -x
git -C repository add -A
git -C repository -c user.name=test -c user.email=test@example.org commit -qm test

# pip_in NAME ARGUMENT...: pip, on the environment of that name, which is made at first use.
pip_in() {
    [[ -d $1 ]] || python3 -m venv --without-pip "$1"
    tools/bin/pip --python "$1/bin/python" "${@:2}"
}

# runs_example NAME LIBRARY-FOLDER
runs_example() {
    "$top_srcdir/t/install/readme_example.sh" "$1/bin/python" &&
        prints "$2/libgpuarray.so.3" "$1/bin/python" -c 'import gpuarray
print(open("/proc/self/maps").read())'
}

make_tools() {
    python3 -m venv tools && tools/bin/pip install -q 'pip>=23.1' build
}

# build makes the wheel from the sdist.
makes_sdist_and_wheel() {
    prints "bundles the library" tools/bin/python -m build --outdir dist repository/python &&
        cp dist/* "$out" && ! git -C repository status --porcelain --ignored | grep -v __pycache__
}

wheel_installs() {
    pip_in wheel install -q dist/*.whl && runs_example wheel gpuarray/_bundle
}

wheel_has_only_our_libraries() {
    local names
    names=$(python3 -m zipfile -l dist/*.whl | awk '$1 ~ /\.so/ { print $1 }')
    [[ $names == */host-blas.so* ]] &&
        ! grep -vE '/(_core\.abi3\.so|libgpuarray\.so\.3|(cuda|host|opencl)[a-z-]*\.so)$' <<<"$names"
}

wheel_ignores_another_library() {
    mkdir old && ${CC:-cc} -shared -x c - -o old/libgpuarray.so.3 <<<'int old;' &&
        LD_LIBRARY_PATH=$scratch/old runs_example wheel gpuarray/_bundle
}

git_url_installs() {
    PKG_CONFIG_PATH=$scratch/other prints "finds gpuarray 0.1, not" \
        pip_in git install -v "git+file://$scratch/repository#subdirectory=python" &&
        runs_example git gpuarray/_bundle
}

# The wheel's library stands in for an installed one, which spares a build.
installs_against_a_private_prefix() {
    local version
    version=$(wheel/bin/python -c 'import gpuarray; print(gpuarray.__version__)')
    cp -r wheel/lib/*/site-packages/gpuarray/_bundle prefix && ln -s libgpuarray.so.3 prefix/libgpuarray.so
    sed "s|@libdir@|$scratch/prefix|; s|@includedir@|$top_srcdir/include|; s|@PACKAGE_VERSION@|$version|" \
        "$top_srcdir/gpuarray.pc.in" >prefix/gpuarray.pc
    PKG_CONFIG_PATH=$scratch/prefix prints "uses the library installed in $scratch/prefix" \
        pip_in private install -v ./repository/python && runs_example private "$scratch/prefix"
}

lost_library_is_explained() {
    rm prefix/libgpuarray.so.3 &&
        LD_LIBRARY_PATH=$scratch/old fails_with "needs the libgpuarray.so.3" private/bin/python -c 'import gpuarray'
}

mkdir other && printf 'Name: gpuarray\nDescription: none\nVersion: 0.1\n' >other/gpuarray.pc
{
    check 'pip and build install' make_tools
    check 'the sdist builds a wheel, and the checkout stays clean' makes_sdist_and_wheel
    check "the wheel runs the README's example" wheel_installs
    check 'the wheel has our modules and no vendor library' wheel_has_only_our_libraries
    check 'the wheel ignores a libgpuarray on LD_LIBRARY_PATH' wheel_ignores_another_library
    check 'a git URL bundles the library, and runs the example' git_url_installs
    check 'a folder builds against an installed library' installs_against_a_private_prefix
    check 'an import without that library says why' lost_library_is_explained
    PKG_CONFIG_PATH=$scratch/other check 'library=installed does not fall back to bundling' \
        fails_with "to PKG_CONFIG_PATH" pip_in private install -C library=installed ./repository/python
    PYTHONPATH=repository/python check 'an import from the source folder says why' \
        fails_with "has no compiled extension" wheel/bin/python -B -c 'import gpuarray'
    done_testing
} | awk '{ print } /^not ok/ { failed = 1 } END { exit failed }'
