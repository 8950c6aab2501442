"""Measure chapters, sliders, playgrounds and pages against their budgets, and print Markdown.

    python -m benchmarks.budgets [book/NAME.ipynb ...]

Page sizes need a built site.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
from bs4 import BeautifulSoup

from benchmarks import playgrounds

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "book" / "_ext"))

from booksite.execution import code_cells, execute  # noqa: E402

# Runs in the chapter's kernel. Explorer.image is what a live slider calls.
PROBE = """
def probe():
    import itertools, json, time
    from svmelm.display._explore import shown

    began, chapter_cpu, redraws = time.perf_counter(), time.process_time(), []
    for explorer in shown:
        ranges = [range(len(positions)) for positions in explorer.options.values()]
        redraws.append([])
        for index in list(itertools.product(*ranges))[1:]:
            start = time.process_time()
            explorer.image(index)
            redraws[-1].append(time.process_time() - start)
    probing = time.perf_counter() - began
    print(json.dumps({"cpu": chapter_cpu, "redraws": redraws, "probing": probing}))

probe()
"""


def run_chapter(path: Path) -> dict:
    """Its times as the build runs it, every frame included, and its sliders' redraws."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PROBE))
    with tempfile.TemporaryDirectory() as folder:
        probed = Path(folder) / path.name
        nbformat.write(notebook, probed)
        start = time.perf_counter()
        *cells, probe = code_cells(execute(probed, figure_format="retina"))
        elapsed = time.perf_counter() - start
    measured = json.loads(probe.outputs[0].text)
    figures = [
        cell.metadata.mystnb.figure.name
        for cell in cells
        if "explorer" in cell.metadata.get("tags", [])
    ]
    return {
        "seconds": elapsed - measured["probing"],
        "cpu": measured["cpu"],
        "redraws": dict(zip(figures, measured["redraws"], strict=True)),
    }


def page_megabytes(page: Path) -> str:
    """The page, its pictures and every frame, without the files that all pages share."""
    if not page.exists():
        return "not built"
    html = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
    files = {page.name, *(image["src"] for image in html.select("article img"))}
    for explorer in html.select(".explorer"):
        files.update(json.loads(explorer["data-frames"]))
    return f"{sum((page.parent / file).stat().st_size for file in files) / 1e6:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.budgets", description=__doc__.splitlines()[0]
    )
    parser.add_argument("chapters", nargs="*", type=Path, help="default: all")
    chapters = parser.parse_args().chapters or sorted(ROOT.glob("book/*.ipynb"))
    if missing := [str(path) for path in chapters if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")

    print("| Chapter | Time (s, budget 45) | CPU (s) | Page (MB, budget 5) |")
    print("|---|--:|--:|--:|")
    redraws = {}
    for path in chapters:
        run = run_chapter(path)
        redraws |= run["redraws"]
        size = page_megabytes(ROOT / "_build" / "html" / "book" / f"{path.stem}.html")
        print(f"| {path.stem} | {run['seconds']:.0f} | {run['cpu']:.0f} | {size} |")

    print("\n| Explorer | Frames | Median redraw (CPU ms) | Slowest (budget 300) |")
    print("|---|--:|--:|--:|")
    for name, times in sorted(redraws.items(), key=lambda item: -max(item[1])):
        middle, slowest = 1000 * median(times), 1000 * max(times)
        print(f"| {name} | {len(times) + 1} | {middle:.0f} | {slowest:.0f} |")

    print()
    playgrounds.report()


if __name__ == "__main__":
    main()
