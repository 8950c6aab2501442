"""Run chapters in place, so that their committed outputs match the code."""

import argparse
import json
import sys
import time
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError

from notebook_tools.run import run_notebook

BOOK = Path(__file__).resolve().parents[1] / "book"
sys.path.insert(0, str(BOOK / "_ext"))

from booksite.execution import READER_SETTINGS, code_cells, execute  # noqa: E402
from booksite.variations import change  # noqa: E402


def refresh(path: Path) -> None:
    notebook = execute(path)
    for cell in code_cells(notebook):
        for output in cell.outputs:
            output.get("metadata", {}).pop("explorer", None)  # the build draws frames
    nbformat.write(notebook, path)


def run_changed(path: Path, values: dict[str, object], *, show: str = "") -> bool:
    """Run a changed copy, print its lines that start with `show`, and say if it finished."""
    print(f"{path.name} with {json.dumps(values)}", flush=True)
    notebook = nbformat.read(path, as_version=4)
    try:
        change(notebook, values)
        run_notebook(notebook, folder=path.parent, environment=READER_SETTINGS)
    except (ValueError, CellExecutionError) as error:
        print(f"FAILED: {error}")
        return False
    for cell in code_cells(notebook):
        for output in cell.outputs:
            for line in output.get("text", "").splitlines():
                if line.startswith(show) or output.name == "stderr":
                    print(f"    {line}")
    return True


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

    failed = []
    for path in arguments.chapters or sorted(BOOK.glob("*.ipynb")):
        start = time.perf_counter()
        finished = []
        if arguments.vary:
            for values in nbformat.read(path, 4).metadata.get("variations", []):
                finished.append(run_changed(path, values, show="Note:"))
        elif arguments.set is not None:
            finished.append(run_changed(path, arguments.set))
        else:
            refresh(path)
        if not all(finished):
            failed.append(path.name)
        print(f"{path.name}: {time.perf_counter() - start:.0f} s")
    if failed:
        sys.exit(f"A change stopped {', '.join(failed)}.")


if __name__ == "__main__":
    main()
