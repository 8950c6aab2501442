"""Markdown tables."""

import math
import os
import platform
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import distributions
from pathlib import Path

from threadpoolctl import threadpool_info

from benchmarks._measure import Runs, Settings

PACKAGES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "hpelm",
    "scikit-elm",
    "scikit-learn-intelex",
)
COST_COLUMNS = ("Runs", "Seconds", "Time / ours", "Peak MB")

Target = tuple[str, str, str]


def print_heading(title: str) -> None:
    print(f"### {title}\n", flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def print_targets(targets: Iterable[Target]) -> None:
    print_table(("Target", "Measured", "Verdict"), targets)


def cost_cells(runs: Runs, ours: Runs) -> list[str]:
    memory = "not measured" if math.isnan(runs.megabytes) else f"{runs.megabytes:,.0f}"
    return [
        str(len(runs.times)),
        f"{runs.seconds:.3f}",
        f"{runs.over(ours):.2f}",
        memory,
    ]


def at_most(what: str, value: float, limit: float) -> Target:
    return _target(f"{what}: at most {limit:g}", value, value <= limit)


def at_least(what: str, value: float, limit: float) -> Target:
    return _target(f"{what}: at least {limit:g}", value, value >= limit)


def _target(text: str, value: float, met: bool) -> Target:
    if math.isnan(value):
        return text, "", "not measured"
    return text, f"{value:.3g}", "met" if met else "**missed**"


def print_machine(settings: Settings) -> None:
    processor = platform.processor() or platform.machine()
    if platform.system() == "Linux":
        cpuinfo = Path("/proc/cpuinfo").read_text(encoding="utf-8")
        processor = next(iter(re.findall(r"model name\s*: (.*)", cpuinfo)), processor)
    installed = {
        package.name.replace("_", "-"): package.version for package in distributions()
    }
    blas = {
        f"{pool['internal_api']} {pool['version']}"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    print_heading("Machine")
    print_table(
        ("Item", "Value"),
        [
            ("Processor", f"{processor}, {os.cpu_count()} logical cores"),
            ("Threads", settings.threads),
            ("Python", f"{platform.python_version()} on {platform.system()}"),
            ("BLAS", ", ".join(sorted(blas))),
            *((name, installed.get(name, "absent")) for name in PACKAGES),
        ],
    )
    if settings.quick:
        print("Quick run: the targets are set for the full sizes, not for these.\n")
