#!/bin/bash
# What `make install` tells the user to run. The loader and pkg-config are real; ldconfig is not.
# shellcheck source=t/tap.sh disable=SC2154
. "$top_srcdir/t/tap.sh"

read -ra cc <<<"$CC"
new="$scratch/new prefix"
old=$scratch/old
unset LD_LIBRARY_PATH PKG_CONFIG_PATH

for prefix in "$new" "$old"; do
    mkdir -p "$prefix"/{bin,lib/pkgconfig}
    "${cc[@]}" -shared -x c - -o "$prefix/lib/libgpuarray.so.3" <<<'int stand_in;'
    printf 'Name: gpuarray\nDescription: none\nVersion: 1\n' >"$prefix/lib/pkgconfig/gpuarray.pc"
    install /dev/null "$prefix/bin/gpuarray"
done

# advise FOLDER...: the advice where ld.so.conf lists these folders.
advise() {
    mkdir -p "$scratch/sbin"
    printf '%s: (from ld.so.conf:1)\n' "$@" >"$scratch/folders"
    printf '#!/bin/sh\ncat "%s"\n' "$scratch/folders" >"$scratch/sbin/ldconfig"
    chmod +x "$scratch/sbin/ldconfig"
    PATH=$scratch/sbin:$PATH sh "$top_srcdir/post-install.sh" "$new/lib" "$new/lib/pkgconfig" "$new/bin"
}

following_it_is_enough() {
    local advice
    advice=$(advise /nonexistent) && eval "$(grep '^ *export ' <<<"$advice")" &&
        [[ $LD_LIBRARY_PATH == "$new/lib" && $PKG_CONFIG_PATH == "$new/lib/pkgconfig" ]] &&
        [[ $(command -v gpuarray) == "$new/bin/gpuarray" ]] && ! advise /nonexistent | grep .
}

names_other_copies() {
    export LD_LIBRARY_PATH=$old/lib PKG_CONFIG_PATH=$old/lib/pkgconfig PATH=$old/bin:$PATH
    prints "finds $old/lib/libgpuarray.so.3 instead" advise /nonexistent &&
        prints "finds $old/lib/pkgconfig/gpuarray.pc instead" advise /nonexistent &&
        prints "finds $old/bin/gpuarray instead" advise /nonexistent &&
        prints 'export LD_LIBRARY_PATH' advise "$new/lib"
}

# finish_install [VARIABLE=VALUE...]: the last step of `make install`.
finish_install() {
    MAKEFLAGS='' "$MAKE" -s --no-print-directory -C "$top_builddir" install-data-hook DESTDIR= \
        libdir="$new/lib" pkgconfigdir="$new/lib/pkgconfig" bindir="$new/bin" "$@"
}

staging_is_quiet() {
    local output
    output=$(finish_install DESTDIR="$scratch") && ! grep . <<<"$output"
}

python_is_advised_once() {
    local site=$new/site advice
    install -D /dev/null "$site/gpuarray/__init__.py"
    advice=$(finish_install PYTHON_DIR="$site") && eval "$(grep 'export PYTHONPATH' <<<"$advice")" &&
        [[ $PYTHONPATH == "$site"* ]] && ! finish_install PYTHON_DIR="$site" | grep PYTHONPATH
}

check 'make install says what to run where the loader does not look' \
    prints "export LD_LIBRARY_PATH=\"$new/lib" finish_install
check 'make install gives no advice under DESTDIR' staging_is_quiet
check 'a folder in ld.so.conf needs only ldconfig' prints 'sudo ldconfig' advise "$new/lib" "$old/lib"
check 'ldconfig is not advised where another copy would win' \
    prints 'export LD_LIBRARY_PATH' advise "$old/lib" "$new/lib"
if command -v "${PKG_CONFIG:-pkg-config}" >/dev/null; then
    check 'following the advice leaves nothing to advise' following_it_is_enough
    check 'copies that would be taken instead are named' names_other_copies
else
    skip 'advice for pkg-config' 'there is no pkg-config'
fi
if [[ ${PYTHON-} ]]; then
    check 'the advice for Python is enough' python_is_advised_once
else
    skip 'advice for Python' 'configure found no Python'
fi
done_testing
