"""Times the same Python source on gpuarray and each installed peer, and checks the results.

Each library has processes of its own. They compile side by side, and then take turns on the device
for each workload.
"""

from __future__ import annotations

import argparse
import importlib.util
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from . import chart, report, worker
from .catalogue import CPU_SIZE, GPU_SIZE, WORKLOADS, Size
from .libraries import CPU_PEERS, GPU_PEERS, OURS

SMALL_SIZE = Size(2**17, 128, quick=True)
# The tracing compilers take about a second for each workload, so they get several processes.
WORKLOADS_PER_COMPILER = 12


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="compare", description=__doc__)
    parser.add_argument("names", nargs="*", help="workloads or groups; the default is all")
    parser.add_argument("--device", help="the default is $GPUARRAY_DEVICE, or the best one")
    parser.add_argument(
        "--peers", help="with commas between them; a device's name is gpuarray on that device"
    )
    parser.add_argument("--chart", type=Path, help="draw all but the Shapes into this SVG file")
    parser.add_argument("--small", action="store_true", help="only check that it works")
    return parser.parse_args()


def choose(wanted: list[str], gpu: bool) -> dict[str, str]:
    """Each workload's group."""
    groups = {name: workload.group for name, workload in WORKLOADS.items()}
    groups |= dict.fromkeys(worker.TRANSFERS if gpu else (), "Transfers")
    if unknown := set(wanted) - {*groups, *groups.values()}:
        sys.exit(f"compare: no workload {', '.join(unknown)}; there are {', '.join(groups)}")
    return {
        name: group for name, group in groups.items() if not wanted or {name, group} & {*wanted}
    }


def start(
    libraries: dict[str, str], size: Size, names: list[str]
) -> dict[tuple[str, str], ProcessPoolExecutor]:
    """The process that has each workload ready in each library."""
    processes: dict[tuple[str, str], ProcessPoolExecutor] = {}
    jobs = []
    for library, device in libraries.items():
        count = -(-len(names) // WORKLOADS_PER_COMPILER) if "." in library else 1
        count = min(count, max((os.cpu_count() or 1) // 3, 1))
        for share in (names[i::count] for i in range(count)):
            process = ProcessPoolExecutor(1, get_context("spawn"))
            jobs.append(process.submit(worker.prepare, library, device, size, share))
            processes |= {(library, name): process for name in share}
    for job in jobs:
        job.result()
    return processes


def main() -> int:
    options = parse()
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        device = process.submit(worker.describe, options.device).result()
    known = GPU_PEERS if device.is_gpu else CPU_PEERS
    installed = [peer for peer, module in known.items() if importlib.util.find_spec(module)]
    peers = installed if options.peers is None else [*filter(None, options.peers.split(","))]
    size = SMALL_SIZE if options.small else GPU_SIZE if device.is_gpu else CPU_SIZE
    groups = choose(options.names, device.is_gpu)
    processes = start({OURS: device.name} | {peer: peer for peer in peers}, size, list(groups))

    print(f"Microseconds on {device.product} ({device.name}, {device.driver})\n")
    print(report.heading(OURS, peers))
    rows = []
    for name, group in groups.items():
        ours, *theirs = (
            processes[library, name].submit(worker.measure, name).result()
            for library in (OURS, *peers)
        )
        assert ours is not None
        found = {peer: result for peer, result in zip(peers, theirs, strict=True) if result}
        rows.append(report.Row(group, name, ours, found))
        print(report.line(rows[-1], peers), flush=True)
    print("", *report.summary(rows, peers), sep="\n")
    if options.chart:
        shown = [row for row in rows if row.group != "Shapes"]
        options.chart.write_text(chart.draw(device.product, [OURS, *peers], shown))
    for process in set(processes.values()):
        process.shutdown()
    return any(row.peers and not row.agrees for row in rows)


if __name__ == "__main__":
    sys.exit(main())
