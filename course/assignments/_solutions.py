"""The instructor's copies, run with the course seed: the marker's numerical answers."""

from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError

from assignments._assignment import load_assignment
from assignments._autograde import run_steps, steps_of
from assignments._course import write_files
from assignments._kernel import Kernel
from assignments._notebook import Cell
from assignments._sandbox import Limits
from assignments._sources import is_answer, name_of, sources
from assignments._submission import Submission
from notebook_tools.run import run_notebook


def write_solutions(out: Path, *, seed: int) -> None:
    """Write ``out/NAME-solutions.ipynb``. Each is also marked, as a student's would be."""
    files, limits = {}, Limits(seconds=600, sandbox="none")
    for name in sources():
        assignment = load_assignment(name, seed)
        failure = f"the solution of {name} fails with seed {seed}"
        answers = filter(is_answer, assignment.source.cells)
        cells = {name_of(each): [Cell(each.cell_type, each.source)] for each in answers}
        steps = steps_of(Submission(cells=cells), assignment)
        try:
            run_notebook(assignment.source)
        except CellExecutionError as error:
            raise ValueError(f"{failure}\n{error}") from error
        with Kernel(limits, "_judge") as judge:
            if problems := run_steps(steps, limits, judge).problems():
                raise ValueError(f"{failure} in marking: {problems}")
        files[f"{name}-solutions.ipynb"] = nbformat.writes(assignment.source).encode()
    write_files(out, files, seed)
