"""Running programs, and telling the user."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NoReturn

JOBS = len(os.sched_getaffinity(0))
COMPILER = shlex.split(os.environ.get("CC") or "cc")


def say(message: str) -> None:
    print(f"gpuarray: {message}", flush=True)


def fail(message: str) -> NoReturn:
    raise SystemExit(f"gpuarray: error: {message}.")


def require(purpose: str, packages: dict[str, str]) -> None:
    """Fails unless each program is there. `packages` gives the system package that has it."""
    missing = {name: package for name, package in packages.items() if not shutil.which(name)}
    if missing:
        fail(f"{purpose} needs {', '.join(missing)}. Install {', '.join(missing.values())}")


def run(*command: str | Path, cwd: Path | None = None, capture: bool = False) -> str:
    """Returns what the command prints if `capture` is set, and shows it otherwise."""
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=cwd, stdout=subprocess.PIPE if capture else None, text=True)
    if result.returncode != 0:
        print(result.stdout or "", end="", flush=True)
        fail(f"`{shlex.join(words)}` failed; its messages are above")
    return result.stdout or ""
