"""Timing whole commands and calls. A topic's module has `run(bench)`, which adds rows."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# A child's peak memory starts at its parent's, so a small process in between starts and times it.
_LAUNCH = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""

SIZES = ("tiny", "usual", "tenfold")
ON_BEAM = ("--runner", "direct")
WAYS = (("command", ()), ("Beam", ON_BEAM))  # How a command may run, and the options for that.


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: float | None = None  # The peak of a whole command; unknown for a call.


def time_command(*command: object) -> Timing:
    """Run a program to its end, discarding its standard output."""
    launch = [sys.executable, "-S", "-c", _LAUNCH, *map(str, command)]
    return Timing(*map(float, subprocess.check_output(launch).split()))


def time_phrasemill(*arguments: object) -> Timing:
    return time_command(sys.executable, "-m", "phrasemill", *arguments)


def time_call(call: Callable[[], object], repeats: int = 1) -> Timing:
    """The mean time of a call in this process."""
    start, cpu = time.perf_counter(), time.process_time()
    for _ in range(repeats):
        call()
    return Timing((time.perf_counter() - start) / repeats, (time.process_time() - cpu) / repeats)


@dataclass(frozen=True)
class Bench:
    data: Path  # The public corpora.
    scratch: Path
    sizes: tuple[str, ...]
    peers: bool

    def row(
        self, job: str, through: str, size: str, timing: Timing, peer: Timing | None = None
    ) -> None:
        """Print one line of a Markdown table. With a peer's timing, add how much faster we are."""
        memory = f"{timing.megabytes:.0f}" if timing.megabytes else ""
        ratio = f"{peer.seconds / timing.seconds:.1f}x" if peer else ""
        spent = timing.seconds, timing.cpu_seconds
        times = " | ".join(f"{time:.0f}" if time >= 100 else f"{time:.3g}" for time in spent)
        print(f"| {job} | {through} | {size} | {times} | {memory} | {ratio} |", flush=True)


def main(*topics: Callable[[Bench], None]) -> None:
    parser = argparse.ArgumentParser(description="Time phrasemill beside its peers.")
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    for topic in topics:
        print("\n| Job | Through | Input | Seconds | CPU seconds | Peak MB | Against the peer |")
        print("|---|---|---|--:|--:|--:|--:|")
        with tempfile.TemporaryDirectory() as scratch:
            topic(Bench(options.data, Path(scratch), tuple(options.sizes), not options.no_peers))
