"""NumPy's handling of floating-point errors. Devices report none, so all are ignored."""

import contextlib

from gpuarray._errors import UnsupportedError

__all__ = ["errstate", "geterr", "seterr"]


def geterr() -> dict[str, str]:
    """How each kind of error is handled: it is ignored."""
    return dict.fromkeys(("divide", "over", "under", "invalid"), "ignore")


def seterr(
    all: str | None = None,
    divide: str | None = None,
    over: str | None = None,
    under: str | None = None,
    invalid: str | None = None,
) -> dict[str, str]:
    """Accept "ignore", which is always so, and refuse any other handling. It returns geterr()."""
    for handling in (all, divide, over, under, invalid):
        if handling not in (None, "ignore"):
            raise UnsupportedError(
                f"devices do not report floating-point errors, so {handling!r} cannot be "
                "honoured; test the result with isfinite()"
            )
    return geterr()


class errstate(contextlib.ContextDecorator):
    """seterr() for a block or a function."""

    def __init__(self, **handling: str | None) -> None:
        seterr(**handling)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass
