"""Measures Callsheet and its peers, and prints a Markdown table.

CALLSHEET_WILD names the folder that holds the real projects. Peers and the copies that are
measured are kept in CALLSHEET_TOOLS. CALLSHEET_BIN names a binary to measure instead of building.
"""

import os
import platform
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

from . import table
from .projects import CLONES, REAL
from .rows import rows
from .support import NotMeasured, say
from .tools import OURS, PEERS, Tool, install


def main() -> None:
    groups = list(dict.fromkeys(row.group for row in rows()))
    parser = ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=groups, default=groups, help="only these")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS, help="only these")
    parser.add_argument("--ours", dest="peers", action="store_const", const=[], help="no peers")
    options = parser.parse_args()
    if sys.platform != "linux":
        sys.exit("The benchmark reads /proc, so it runs only on Linux.")

    chosen = [row for row in rows() if row.group in options.rows]
    peers = [name for name in options.peers if any(name in row.tools for row in chosen)]
    tools = {name: _installed(name) for name in (OURS, *peers)}
    if isinstance(tools[OURS], NotMeasured):
        sys.exit(f"Cannot run Callsheet: {tools[OURS]}")

    started, load = time.monotonic(), os.getloadavg()[0]
    lines = []
    for row in chosen:
        lines.append(table.line(row, tools))
        say(f"{time.monotonic() - started:4.0f} s {lines[-1]}")
    print(table.HEADER, *lines, sep="\n")
    print(f"\n{_machine()}; load average {load:.1f} at the start.")
    named = (f"{name} ({it.repository} at {it.commit})" for name, it in (REAL | CLONES).items())
    print(f"Projects: {', '.join(named)}.")
    if peers:
        print(f"Peers: {', '.join(f'{name} {PEERS[name]}' for name in peers)}.")


def _installed(name: str) -> Tool | NotMeasured:
    try:
        return install(name)
    except NotMeasured as reason:
        return reason


def _machine() -> str:
    details = Path("/proc/cpuinfo").read_text().partition("model name")[2]
    model = details.partition("\n")[0].strip("\t :") or platform.machine()
    return f"Linux, {len(os.sched_getaffinity(0))} cores of {model}"


main()
