"""Writing a wheel or an sdist."""

import base64
import hashlib
import sysconfig
import tarfile
import zipfile
from pathlib import Path

from . import source
from .library import Library

PROJECT = source.PYPROJECT["project"]
TOOL = source.PYPROJECT["tool"]["gpuarray"]


def _stem() -> str:
    return f"{PROJECT['name']}-{source.version()}"


def _metadata(fields: list[str]) -> str:
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {PROJECT['name']}",
        f"Version: {source.version()}",
        f"Summary: {PROJECT['description']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        "Description-Content-Type: text/markdown",
        *(f"Classifier: {classifier}" for classifier in PROJECT["classifiers"]),
        *fields,
    ]
    return "\n".join(lines) + "\n\n" + (source.TOP / "README.md").read_text(encoding="utf-8")


def _requirements(library: Library) -> list[str]:
    extras = dict(TOOL["extras"])
    if library.cuda_major:
        wheels = TOOL["cuda"][library.cuda_major]
        extras["cuda"] = [wheels[module] for module in library.modules if module in wheels]
    fields = [f"Requires-Dist: {name}" for name in PROJECT["dependencies"]]
    for extra, names in extras.items():
        fields.append(f"Provides-Extra: {extra}")
        fields += [f'Requires-Dist: {name}; extra == "{extra}"' for name in names]
    return fields


def _licences(library: Library) -> dict[str, str]:
    """Each licence that applies, with the file that has its text."""
    vkfft = {"MIT": "debian/copyright"} if "opencl-fft" in library.modules else {}
    return {"ISC": "LICENSE", **vkfft}


def _entry_points() -> str:
    return "".join(
        f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in entries.items())
        for group, entries in PROJECT["entry-points"].items()
    )


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(data)}\n"


def write_wheel(folder: Path, extension: Path, library: Library) -> str:
    tag = "cp311-abi3-" + sysconfig.get_platform().replace("-", "_")
    info, licences = f"{_stem()}.dist-info", _licences(library)
    fields = [f"License-Expression: {' AND '.join(licences)}", *_requirements(library)]
    fields += [f"License-File: {name}" for name in licences.values()]

    files = source.package_files() | library.files | {f"gpuarray/{extension.name}": extension}
    files |= {f"{info}/licenses/{name}": source.TOP / name for name in licences.values()}
    contents = {name: files[name].read_bytes() for name in sorted(files)}
    contents[f"{info}/METADATA"] = _metadata(fields).encode()
    contents[f"{info}/entry_points.txt"] = _entry_points().encode()
    contents[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: gpuarray_build\nRoot-Is-Purelib: false\nTag: {tag}\n"
    ).encode()
    record = "".join(_record_line(*item) for item in contents.items()) + f"{info}/RECORD,,\n"
    contents[f"{info}/RECORD"] = record.encode()

    path = folder / f"{_stem()}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path.name


def _anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return None if entry.name.endswith("autom4te.cache") else entry


def write_sdist(folder: Path, tree: Path) -> str:
    """The whole source tree, with a pyproject.toml at its top, where pip looks for one."""
    pyproject = (source.PYTHON / "pyproject.toml").read_text()
    (tree / "pyproject.toml").write_text(pyproject.replace('["backend"]', '["python/backend"]'))
    dynamic = ["Requires-Dist", "Provides-Extra", "License-Expression", "License-File"]
    metadata = _metadata([f"Dynamic: {name}" for name in dynamic])
    (tree / "PKG-INFO").write_text(metadata, encoding="utf-8")
    path = folder / f"{_stem()}.tar.gz"
    with tarfile.open(path, "w:gz") as sdist:
        sdist.add(tree, _stem(), filter=_anonymous)
    return path.name
