"""Run chapters in place, so that their outputs and the README's picture match the code."""

import argparse
import base64
import io
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from PIL import Image

from notebook_tools.run import run_notebook

BOOK = Path(__file__).resolve().parents[1] / "book"
sys.path.insert(0, str(BOOK / "_ext"))

from booksite.execution import (  # noqa: E402
    N_KERNELS,
    READER_SETTINGS,
    code_cells,
    execute,
)
from booksite.variations import change  # noqa: E402

PICTURE, PICTURED = BOOK.parent / "docs" / "verdicts.png", "fig-large-primary"


def readme_picture(notebook: nbformat.NotebookNode) -> bytes | None:
    for cell in code_cells(notebook):
        if cell.metadata.get("mystnb", {}).get("figure", {}).get("name") == PICTURED:
            return base64.b64decode(cell.outputs[0].data["image/png"])
    return None


def compact(png: str) -> str:
    """The same pixels in fewer bytes. Pictures are over a third of the wheel."""
    picture, file = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    picture.convert("RGB").save(file, "png", optimize=True, dpi=picture.info.get("dpi"))
    return base64.b64encode(file.getvalue()).decode()


def refresh(path: Path) -> tuple[bool, str]:
    start = time.perf_counter()
    try:
        notebook = execute(path)
    except RuntimeError as error:
        return False, str(error)
    for cell in code_cells(notebook):
        for output in cell.outputs:
            output.get("metadata", {}).pop("explorer", None)  # the build draws frames
            if png := output.get("data", {}).get("image/png"):
                output.data["image/png"] = compact(png)
    nbformat.write(notebook, path)
    if picture := readme_picture(notebook):
        PICTURE.write_bytes(picture)
    return True, f"{path.name}: {time.perf_counter() - start:.0f} s"


def run_changed(path: Path, values: dict[str, object], show: str) -> tuple[bool, str]:
    """Whether a changed copy finishes, and its lines that start with `show`."""
    title = f"{path.name} with {json.dumps(values)}"
    notebook = nbformat.read(path, as_version=4)
    try:
        change(notebook, values)
        run_notebook(notebook, folder=path.parent, environment=READER_SETTINGS)
    except (ValueError, CellExecutionError) as error:
        return False, f"{title}\nFAILED: {error}"
    lines = [
        line
        for cell in code_cells(notebook)
        for output in cell.outputs
        for line in output.get("text", "").splitlines()
        if line.startswith(show) or output.name == "stderr"
    ]
    return True, "\n    ".join([title, *lines])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", type=Path, help="default: all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--vary",
        action="store_true",
        help="instead, run a copy for each of the variations in the chapter's metadata",
    )
    mode.add_argument(
        "--set",
        type=json.loads,
        metavar="JSON",
        help="""instead, run a copy with values such as '{"C": 10}', and show what it prints""",
    )
    arguments = parser.parse_args()
    if arguments.set is not None and not isinstance(arguments.set, dict):
        parser.error("""--set takes names and values, as in '{"C": 10}'""")
    if missing := [str(path) for path in arguments.chapters if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")

    runs = []
    for path in arguments.chapters or sorted(BOOK.glob("*.ipynb")):
        if arguments.vary:
            variations = nbformat.read(path, 4).metadata.get("variations", [])
            runs += [partial(run_changed, path, each, "Note:") for each in variations]
        elif arguments.set is not None:
            runs.append(partial(run_changed, path, arguments.set, ""))
        else:
            runs.append(partial(refresh, path))
    failed = []
    with ThreadPoolExecutor(N_KERNELS) as pool:
        for run, (finished, report) in zip(runs, pool.map(call, runs), strict=True):
            print(report, flush=True)
            failed += [] if finished else [run.args[0].name]
    if failed:
        sys.exit(f"These did not finish: {', '.join(dict.fromkeys(failed))}.")


if __name__ == "__main__":
    main()
