"""Checking the results, and the table of times."""

from __future__ import annotations

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

import numpy

from .worker import Result

# Of the largest magnitude among an output's samples, by its item size. The peers differ from each
# other by as much: they contract to FMA, and sum in other orders.
TOLERANCE = {2: 1e-2, 4: 1e-3, 8: 1e-10}
STANDARD = ("Streaming", "Ordering", "Fused", "Matrix")


@dataclass
class Row:
    group: str
    name: str
    ours: Result
    peers: dict[str, Result]

    def over(self, peer: str) -> float:
        return self.ours.microseconds / self.peers[peer].microseconds

    @property
    def ratio(self) -> float:
        """Our time over the best peer's."""
        return max(map(self.over, self.peers))

    @property
    def agrees(self) -> bool:
        """With some peer. Not with each, as their long sums can drift."""
        return any(_agree(self.ours, peer) for peer in self.peers.values())


def _agree(ours: Result, theirs: Result) -> bool:
    for (shape, a), (their_shape, b) in zip(ours.samples, theirs.samples, strict=True):
        exact = a.dtype.kind not in "fc"
        limit = 0 if exact else TOLERANCE[a.real.itemsize] * float(abs(b).max())
        if shape != their_shape or not numpy.allclose(a, b, rtol=0, atol=limit):
            return False
    return True


def _time(result: Result | None) -> str:
    if result is None:
        return "-"
    return f"{result.microseconds:.{1 if result.microseconds < 20 else 0}f}"


def heading(ours: str, peers: list[str]) -> str:
    names = ["Workload", "Kernels", ours, *peers, "Over the best peer"]
    return f"| {' | '.join(names)} |\n|---{'|--:' * (len(names) - 1)}|"


def line(row: Row, peers: list[str]) -> str:
    times = [_time(row.ours), *(_time(row.peers.get(peer)) for peer in peers)]
    verdict = "-" if not row.peers else f"{row.ratio:.2f}" if row.agrees else "WRONG RESULT"
    return f"| {' | '.join([row.name, str(row.ours.kernels or '-'), *times, verdict])} |"


def _spread(ratios: list[float]) -> str:
    return f"{statistics.geometric_mean(ratios):.2f} ({max(ratios):.2f})" if ratios else "-"


def summary(rows: list[Row], peers: list[str]) -> Iterator[str]:
    compared = [row for row in rows if row.peers]
    groups = {row.group: [r for r in compared if r.group == row.group] for row in compared}
    if groups.keys() >= set(STANDARD):
        groups["Standard"] = [row for row in compared if row.group in STANDARD]
    yield "Our time over theirs, as a geometric mean, with the worst row in brackets:\n"
    yield f"| Group | {' | '.join([*peers, 'The best peer'])} |\n|---{'|--:' * (len(peers) + 1)}|"
    for group, members in groups.items():
        columns = [[row.over(peer) for row in members if peer in row.peers] for peer in peers]
        columns.append([row.ratio for row in members])
        yield f"| {group} | {' | '.join(map(_spread, columns))} |"
    yield ""
    for row in compared:
        for name, peer in row.peers.items():
            if row.group == "Programs" and row.ours.peak_bytes and peer.peak_bytes:
                ours, theirs = row.ours.peak_bytes / 2**20, peer.peak_bytes / 2**20
                yield f"{row.name}: peak memory {ours:.3f} MiB, and {theirs:.3f} MiB in {name}"
