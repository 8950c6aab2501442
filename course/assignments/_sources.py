"""The instructor's notebooks, and the parts that their cells play."""

import re
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from assignments._course import source_folder

SEED_LINE = re.compile(r"^SEED = (\d{1,10})\b", re.MULTILINE)
HIDDEN_TESTS = re.compile(
    r"^[# ]*BEGIN HIDDEN TESTS\n(.*?)^[# ]*END HIDDEN TESTS", re.MULTILINE | re.DOTALL
)
SOLUTION = re.compile(
    r"^[# ]*BEGIN SOLUTION\n(.*?)^[# ]*END SOLUTION", re.MULTILINE | re.DOTALL
)
RUBRIC_ROW = re.compile(r"^\|(.+)\| *(\d+(?:\.\d+)?) *\|$", re.MULTILINE)


class Criterion(NamedTuple):
    text: str
    out_of: float


class Question(NamedTuple):
    """A written question."""

    name: str  # of its answer cell
    heading: str
    text: str
    scheme: str
    out_of: float
    criteria: list[Criterion]
    section: list[str]  # the names of the cells from the question to its answer


def sources() -> dict[str, Path]:
    paths = sorted(source_folder("assignments").glob("*/*.ipynb"))
    return {path.stem: path for path in paths if path.stem == path.parent.name}


def load_source(assignment: str, seed: int) -> NotebookNode:
    if not 0 <= seed < 2**32:
        raise ValueError(f"the seed must be between 0 and {2**32 - 1}, not {seed}")
    notebook = nbformat.read(sources()[assignment], as_version=4)
    for cell in notebook.cells:
        cell.source = SEED_LINE.sub(f"SEED = {seed}", cell.source)
    return notebook


def name_of(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", cell.id)


def points_of(cell: NotebookNode) -> float:
    return cell.metadata.get("nbgrader", {}).get("points", 0)


def is_answer(cell: NotebookNode) -> bool:
    return cell.metadata.get("nbgrader", {}).get("solution", False)


def is_written(cell: NotebookNode) -> bool:
    return is_answer(cell) and points_of(cell) > 0


def is_check(cell: NotebookNode) -> bool:
    return not is_answer(cell) and points_of(cell) > 0


def hidden_part(cell: NotebookNode) -> str:
    return "".join(HIDDEN_TESTS.findall(cell.source))


def description_of(check: NotebookNode) -> str:
    comments = takewhile(lambda line: line.startswith("#"), check.source.splitlines())
    return " ".join(line.lstrip("# ") for line in comments)


def questions_of(source: NotebookNode) -> list[Question]:
    questions, heading, start = [], "", 0
    for index, cell in enumerate(source.cells):
        if cell.cell_type == "markdown" and not is_answer(cell):
            heading = [heading, *re.findall(r"^#+ (.+)", cell.source, re.MULTILINE)][-1]
            start = index
        elif is_written(cell):
            text, out_of = source.cells[start].source, points_of(cell)
            rubric = [
                Criterion(words.strip(), float(marks))
                for words, marks in RUBRIC_ROW.findall(text)
            ]
            if sum(each.out_of for each in rubric) != out_of:
                rubric = [Criterion("The answer", out_of)]
            section = [name_of(each) for each in source.cells[start : index + 1]]
            questions.append(
                Question(
                    name_of(cell), heading, text, cell.source, out_of, rubric, section
                )
            )
            start = index + 1
    return questions
