#!/bin/sh
# Usage: post-install.sh LIBDIR PKGCONFIGDIR BINDIR [PYTHON PYTHONDIR]
#
# Says what to run if the loader, pkg-config, the shell or Python would miss what was just installed,
# or would take another copy. It changes nothing.
# shellcheck disable=SC3013 # Every shell on Linux has test -ef.

libdir=$1 pkgconfigdir=$2 bindir=$3 python=${4-} pythondir=${5-}
soname=libgpuarray.so.3

# The loader is asked itself, because its answer depends on a cache, the environment and its build.
library_found() {
    LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=$soname /bin/sh -c : 2>/dev/null |
        sed -n "s/^[[:space:]]*$soname => \(.*\) (0x.*/\1/p"
}

# Whether updating the loader's cache would be enough. The first folder with the library wins.
ldconfig_would_find_it() {
    PATH=$PATH:/sbin:/usr/sbin ldconfig -vNX 2>/dev/null | sed -n 's|^\(/[^:]*\):.*|\1|p' | {
        while IFS= read -r folder; do
            test -e "$folder/$soname" && break
        done
        test "$folder" -ef "$libdir"
    }
}

# complain SEEKER FILE FOUND
complain() {
    if test -n "$3"; then
        printf '\n%s finds %s instead of %s. Run:\n' "$1" "$3" "$2"
    else
        printf '\n%s does not find %s. Run:\n' "$1" "$2"
    fi
}

# suggest_path VARIABLE FOLDER
suggest_path() {
    printf '    export %s="%s%s"\n' "$1" "$2" "\${$1:+:\$$1}"
}

# misses FILE FOUND
misses() {
    test -e "$1" && ! test "$1" -ef "$2"
}

found=$(library_found)
if misses "$libdir/$soname" "$found"; then
    complain "The dynamic loader" "$libdir/$soname" "$found"
    # With a copy on LD_LIBRARY_PATH, the cache is never reached.
    if test "$found" = "$(LD_LIBRARY_PATH='' library_found)" && ldconfig_would_find_it; then
        echo "    sudo ldconfig"
    else
        suggest_path LD_LIBRARY_PATH "$libdir"
        echo "or link your programs with -Wl,-rpath,$libdir"
    fi
fi

# pkgconf escapes the spaces in a path.
found=$(${PKG_CONFIG:-pkg-config} --variable=pcfiledir gpuarray 2>/dev/null | sed 's/\\ / /g')
found=${found:+$found/gpuarray.pc}
if misses "$pkgconfigdir/gpuarray.pc" "$found"; then
    complain pkg-config "$pkgconfigdir/gpuarray.pc" "$found"
    suggest_path PKG_CONFIG_PATH "$pkgconfigdir"
fi

found=$(command -v gpuarray)
if misses "$bindir/gpuarray" "$found"; then
    complain "The shell" "$bindir/gpuarray" "$found"
    suggest_path PATH "$bindir"
fi

test -n "$python" || exit 0
found=$("$python" -P -c 'from importlib.util import find_spec
print(find_spec("gpuarray").origin or "")' 2>/dev/null)
if misses "$pythondir/gpuarray/__init__.py" "$found"; then
    complain "$python" "$pythondir/gpuarray/__init__.py" "$found"
    suggest_path PYTHONPATH "$pythondir"
fi
