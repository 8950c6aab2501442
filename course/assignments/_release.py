"""Student copies, made by nbgrader's own preprocessors."""

import re
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader import preprocessors
from nbgrader.utils import compute_checksum

from assignments._course import ROOT, keep, write_files
from assignments._sources import load_source, name_of, sources
from notebook_tools.install import install_cell

INSTALL = "install"


def student_copy(assignment: str, seed: int, repository: str = "") -> NotebookNode:
    notebook = load_source(assignment, seed)
    grading = {"grade_id": INSTALL, "schema_version": 3, "locked": True}
    grading |= {"grade": False, "solution": False, "task": False}
    first = new_code_cell(install_cell(repository), metadata={"nbgrader": grading})
    first.id = INSTALL
    notebook.cells.insert(1, first)  # under the title
    for step in (
        preprocessors.LockCells,
        preprocessors.ClearSolutions,
        preprocessors.ClearOutput,
        preprocessors.ClearHiddenTests,
        preprocessors.ClearMarkScheme,
        preprocessors.ComputeChecksums,
        preprocessors.CheckCellMetadata,
    ):
        notebook, _ = step().preprocess(notebook, {})
    return notebook


def _is_untouched_copy(path: Path) -> bool:
    try:
        cells = nbformat.read(path, as_version=4).cells
        names = [name_of(cell) for cell in cells if name_of(cell) != INSTALL]
        return names == [name_of(c) for c in load_source(path.stem, 0).cells] and all(
            cell.metadata.nbgrader.checksum == compute_checksum(cell) for cell in cells
        )
    except (ValueError, TypeError, AttributeError, nbformat.ValidationError):
        return False


def pinned_versions() -> str:
    return re.sub(r"(?m)^-e .*\n", "", (ROOT / "requirements.txt").read_text("utf-8"))


def build_wheel(folder: Path) -> Path:
    from hatchling.builders.wheel import WheelBuilder  # grading does without it

    (wheel,) = WheelBuilder(str(ROOT)).build(
        directory=str(folder), versions=["standard"]
    )
    return Path(wheel)


def release(out: Path, *, seed: int) -> None:
    """Write each student copy, and the wheel that its first cell installs."""
    address = yaml.safe_load((ROOT / "book/_config.yml").read_bytes())["repository"][
        "url"
    ]
    copies = {
        f"{name}.ipynb": nbformat.writes(student_copy(name, seed, address)).encode()
        for name in sources()
    }
    write_files(out, copies, seed, _is_untouched_copy)
    keep("assignments-seed", seed)
    build_wheel(out)
