"""The build back end that pip calls (PEP 517). docs/install.md describes its settings.

It leaves the library to configure and make, and needs no Python package, so it works offline. The
metadata depends on what configure finds, which is why there is no hook to ask for it beforehand.
"""

import shlex
import tempfile
from pathlib import Path

from . import archives, extension, library, source
from .tools import fail, say

Settings = dict[str, str | list[str]] | None


def _read_settings(settings: Settings) -> tuple[str, list[str]]:
    """Which library to use, and the arguments for its configure."""
    values = {k: v if isinstance(v, str) else " ".join(v) for k, v in (settings or {}).items()}
    options = shlex.split(values.pop("configure", ""))
    kind = values.pop("library", "bundled" if options or source.IS_SDIST else "auto")
    if values:
        fail(f"there is no setting {', '.join(values)}; the settings are library and configure")
    if kind not in ("auto", "installed", "bundled"):
        fail(f"library={kind} is none of auto, installed and bundled")
    if options and kind != "bundled":
        fail(f"configure=... applies to a bundled library, not to library={kind}")
    return kind, options


def _choose_library(settings: Settings, work: Path) -> library.Library:
    kind, options = _read_settings(settings)
    if kind != "bundled":
        problem = library.why_not_installed()
        if not problem:
            return library.installed()
        if kind == "installed":
            fail(f"{problem}. Install it, or add its lib/pkgconfig to PKG_CONFIG_PATH")
        say(f"{problem}, so the wheel will bundle the library")
    return library.bundled(work, options)


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    extension.check_python()
    with tempfile.TemporaryDirectory(prefix="gpuarray-") as work:
        chosen = _choose_library(config_settings, Path(work))
        built = extension.build(Path(work), chosen)
        name = archives.write_wheel(Path(wheel_directory), built, chosen)
    say(f"built {name}, which {chosen.description}")
    return name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with tempfile.TemporaryDirectory(prefix="gpuarray-") as work:
        return archives.write_sdist(Path(sdist_directory), source.copy(Path(work)))
