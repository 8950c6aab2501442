"""Interleaved timing and peak memory."""

import ctypes
import gc
import importlib
import platform
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

# A contender sits out the remaining rounds once it has used this much time.
SECONDS_PER_CONTENDER = 10.0
MEASURES_MEMORY = platform.libc_ver()[0] == "glibc"


@dataclass(frozen=True)
class Settings:
    rounds: int
    threads: int
    quick: bool

    def rows(self, full_size: int) -> int:
        return full_size // 20 if self.quick else full_size


@dataclass
class Runs:
    """One contender's time in each round, its peak memory and its last result."""

    times: list[float] = field(default_factory=list)
    megabytes: float = 0.0 if MEASURES_MEMORY else float("nan")
    result: Any = None

    @property
    def seconds(self) -> float:
        return median(self.times)

    def over(self, other: "Runs") -> float:
        """Return the median ratio of times. A round sat out counts as the median."""
        n_rounds = max(len(self.times), len(other.times))
        ours, theirs = (
            runs.times + [runs.seconds] * (n_rounds - len(runs.times))
            for runs in (self, other)
        )
        return median(a / b for a, b in zip(ours, theirs, strict=True))


def interleave(work: dict[str, Callable[[], Any]], rounds: int) -> dict[str, Runs]:
    """Run the contenders in turn, so that a slow spell of the machine hits them all."""
    measured = {name: Runs() for name in work}
    for _ in range(rounds):
        for name, runs in measured.items():
            if sum(runs.times) < SECONDS_PER_CONTENDER:
                run_once(work[name], runs)
    return measured


def peer(module: str) -> Any:
    """Import a peer, or say that it is absent and return None."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        print(f"`{module}` is absent: {type(error).__name__} ({error.name}).\n")
        return None


def run_once(work: Callable[[], Any], runs: Runs) -> None:
    runs.result = None
    gc.collect()
    time.sleep(0.1)  # the last contender's BLAS threads spin for a moment
    if MEASURES_MEMORY:
        # Memory that malloc has kept would be reused unseen.
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text(
            "5", encoding="utf-8"
        )  # reset the peak
        before = _peak_megabytes()
    start = time.perf_counter()
    runs.result = work()
    runs.times.append(time.perf_counter() - start)
    if MEASURES_MEMORY:
        runs.megabytes = max(runs.megabytes, _peak_megabytes() - before)


def _peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024 / 1e6
