"""The source tree: a git checkout, a release tarball or an sdist."""

import re
import shutil
import tomllib
from pathlib import Path

from .tools import fail, require, run

PYTHON = Path(__file__).resolve().parents[2]
TOP = PYTHON.parent
IS_SDIST = (TOP / "PKG-INFO").exists()
PYPROJECT = tomllib.loads((PYTHON / "pyproject.toml").read_text())

# What builds leave in a tree that git does not describe.
_BUILT = shutil.ignore_patterns(
    *["*.[od]", "*.l[oa]", "*.so", "*.log", "*.trs", "*.t", "*.tar.*", ".*", "__pycache__"],
    *["build", "autom4te.cache", "config.status", "stamp-h1", "Makefile", "libtool"],
)


def version() -> str:
    if not (TOP / "configure.ac").exists():
        fail(f"{PYTHON} was taken out of gpuarray's source tree, which it needs")
    return str(re.findall(r"AC_INIT\(\[\w+\], \[(.*?)\]", (TOP / "configure.ac").read_text())[0])


def package_files() -> dict[str, Path]:
    """The Python files to install, by their names in a wheel."""
    return {
        str(path.relative_to(PYTHON)): path
        for package in PYTHON.glob("*/__init__.py")
        for pattern in ("*.py", "*.pyi", "py.typed")
        for path in package.parent.rglob(pattern)
    }


def copy(work: Path) -> Path:
    """Makes a copy that has a configure script, so that the user's tree stays as it is."""
    tree = work / "source"
    if (TOP / ".git").exists():
        require("reading a checkout", {"git": "git"})
        listing = run("git", "ls-files", "-zco", "--exclude-standard", cwd=TOP, capture=True)
        for name in listing.split("\0"):
            if (TOP / name).is_file():
                (tree / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(TOP / name, tree / name)
    else:
        shutil.copytree(TOP, tree, ignore=_BUILT, symlinks=True)
        (tree / "config.h").unlink(missing_ok=True)  # A source has the same name.
    if not (tree / "configure").exists():
        autotools = {"autoreconf": "autoconf", "automake": "automake", "libtoolize": "libtool"}
        require("building the library from git", {**autotools, "pkg-config": "pkgconf"})
        run("autoreconf", "--install", cwd=tree)
    return tree
