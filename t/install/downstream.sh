#!/bin/bash
# Someone else's program, built against the installed gpuarray in each usual way.
# shellcheck source=t/install/common.sh disable=SC2154
. "$top_srcdir/t/install/common.sh"

read -ra cc <<<"$CC"
read -ra cxx <<<"$CXX"
[[ $CXX != no ]] || cxx=(C++-compiler)
read -ra ldflags <<<"${LDFLAGS-}"
read -ra cflags < <("$PKG_CONFIG" --cflags gpuarray)
strict=(-Wall -Wextra -Wpedantic -Werror "${cflags[@]}")

# Without a shared library, every build needs the archive's own dependencies.
if [[ ! -e $libdir/libgpuarray.so ]]; then
    printf '#!/bin/sh\nexec "%s" --static "$@"\n' "$PKG_CONFIG" >"$scratch/pkg-config"
    chmod +x "$scratch/pkg-config"
    PKG_CONFIG=$scratch/pkg-config
fi
read -ra libs < <("$PKG_CONFIG" --libs gpuarray)
read -ra static_libs < <("$PKG_CONFIG" --static --libs gpuarray)

# builds COMMAND...: in a fresh copy of the project, the command leaves a ./program that works.
builds() {
    cd "$(mktemp -d -p "$scratch")" && cp "$top_srcdir"/t/install/downstream/* . && chmod u+w ./* &&
        "$@" && prints "gpuarray $version: 20 23 44 51" ./program
}

with_autoconf() {
    autoreconf --install && ./configure && make
}

with_cmake() {
    cmake -S . -B build && cmake --build build && mv build/program .
}

with_meson() {
    meson setup build && meson compile -C build && mv build/program .
}

with_archive() {
    "${cc[@]}" "${strict[@]}" program.c -o program "${ldflags[@]}" \
        "${static_libs[@]/#-lgpuarray/-l:libgpuarray.a}" &&
        ! readelf -d program | grep 'NEEDED.*libgpuarray'
}

archive_finds_modules() {
    builds with_archive &&
        GPUARRAY_LOG=info prints "${moduledir#"${PKG_CONFIG_SYSROOT_DIR-}"}" ./program
}

# headers_stand_alone COMPILER...
headers_stand_alone() {
    local header
    for header in "$includedir"/gpuarray.h "$includedir"/gpuarray/*.h; do
        printf '#include <%s>\nint main(void);\n' "${header#"$includedir"/}" | "$@" "${strict[@]}" -fsyntax-only - || return
    done
}

check 'each header stands alone in C11' headers_stand_alone "${cc[@]}" -x c -std=c11
check_if "${cxx[0]}" -- 'each header stands alone in C++11' \
    headers_stand_alone "${cxx[@]}" -x c++ -std=c++11
check 'a program builds with the C compiler' \
    builds "${cc[@]}" -std=c11 "${strict[@]}" program.c -o program "${ldflags[@]}" "${libs[@]}"
check_if "${cxx[0]}" -- 'a program builds as C++' \
    builds "${cxx[@]}" -x c++ "${strict[@]}" program.c -o program "${ldflags[@]}" "${libs[@]}"
check_if make -- 'a program builds with Make' builds make -f plain.mk
check_if autoreconf automake make -- 'a program builds with Autoconf' builds with_autoconf
check_if cmake make -- 'a program builds with CMake' builds with_cmake
check_if meson -- 'a program builds with Meson' builds with_meson
check_if "$libdir/libgpuarray.a" -- 'a program links statically, and seeks modules in their folder' \
    archive_finds_modules
done_testing
