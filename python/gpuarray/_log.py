"""The library's log, as records of the logger "gpuarray"."""

from __future__ import annotations

import os
import sys

from gpuarray import _core

__all__ = ["set_log_level"]

# In the order of gpa_log_level, with the numbers of `logging`, which is slow to import.
_NAMES = ("off", "warning", "info", "debug")
_NUMBERS = (100, 30, 20, 10)
_WARNING, _INFO = 1, 2

# The level that the user has asked for, if any.
_chosen: int | None = None


def _log(level: int, message: str) -> None:
    if "logging" in sys.modules:
        import logging

        logger = logging.getLogger("gpuarray")
        if _chosen is not None and logger.level == logging.NOTSET:
            logger.setLevel(_NUMBERS[_chosen])
        if logger.hasHandlers():
            logger.log(_NUMBERS[level], "%s", message)
            return
        shown = logger.isEnabledFor(_NUMBERS[level])
    else:
        shown = level <= (_WARNING if _chosen is None else _chosen)
    if shown and sys.stderr is not None:
        sys.stderr.write(f"gpuarray: {_NAMES[level]}: {message}\n")


def set_log_level(level: str | None) -> None:
    """Choose what is logged, as $GPUARRAY_LOG does: "off", "warning", "info" or "debug".

    None leaves it to the logger "gpuarray", which then gets all but the debug messages.
    """
    if level is not None and level not in _NAMES:
        raise ValueError(f"the level is one of {', '.join(_NAMES)}, not {level!r}")
    _choose(level)
    if "logging" in sys.modules:
        import logging

        logging.getLogger("gpuarray").setLevel(0 if _chosen is None else _NUMBERS[_chosen])


def _choose(level: str | None) -> None:
    global _chosen
    _chosen = _NAMES.index(level) if level in _NAMES else None
    # Debug messages come with each kernel, so they are not made unless they were asked for.
    _core.route_log(*((_INFO, _WARNING) if _chosen is None else (_chosen, _chosen)))


_core.hooks["log"] = _log
_choose(os.environ.get("GPUARRAY_LOG"))
