"""The marks table, the students' feedback pages and the marker's pages."""

import csv
import hashlib
import re
from pathlib import Path

import nbformat
from jinja2 import Environment, PackageLoader, StrictUndefined
from nbformat.v4 import new_markdown_cell, new_notebook, new_raw_cell

from assignments._marks import Result
from assignments._notebook import Output
from assignments._sheet import as_text, write_table
from assignments._sources import Question
from assignments._typeset import PICTURES, Store, typeset
from assignments._work import Work

COLUMNS = ["student", "assignment", "automatic", "written", "total", "out_of", "notes"]
TEMPLATES = Environment(
    loader=PackageLoader("assignments"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.filters["number"] = lambda mark: "" if mark is None else f"{mark:g}"
TEMPLATES.globals.update(typeset=typeset, zip=zip, PICTURES=PICTURES)
PASSED = "The visible checks pass."


def write_marks(results: list[Result], path: Path) -> None:
    rows = [
        [
            as_text(result.work.student.name),
            result.work.assignment.name,
            result.automatic.mark,
            result.written,
            result.final,
            result.total.out_of,
            as_text(" ".join(result.notes() + result.work.asides)),
        ]
        for result in results
    ]
    write_table(path, [COLUMNS, *rows], csv.QUOTE_NONNUMERIC)


def _write_page(path: Path, page: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(page, encoding="utf-8", errors="backslashreplace")


def feedback_path(out: Path, student: str) -> Path:
    """By the student's name, or something like it that any system takes as one file's."""
    safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", student)
    safe = safe.encode()[:200].decode(errors="ignore")
    if safe != student:
        safe += f"-{hashlib.sha256(student.encode()).hexdigest()[:8]}"
    return out / "feedback" / f"{safe}.html"


def feedback(results: list[Result], template: str = "feedback.html") -> str:
    """For one student."""
    title = results[0].work.student.label
    return TEMPLATES.get_template(template).render(title=title, results=results)


def write_feedback(results: list[Result], out: Path) -> None:
    for student in {result.work.student.name for result in results}:
        own = [result for result in results if result.work.student.name == student]
        _write_page(feedback_path(out, student), feedback(own))


def _outputs_before(
    work: Work, question: Question
) -> list[tuple[str, bool, list[Output]]]:
    """Each cell's name, whether the student saved its outputs, and those: nearest first."""
    names = list(work.assignment.handout)
    groups = []
    for name in reversed(names[: names.index(question.name) + 1]):
        saved = work.submission.outputs.get(name)
        outputs = [
            output._replace(content=output.content.replace(PASSED, "").rstrip())
            for output in saved or work.run.outputs.get(name, [])
        ]
        if outputs := [output for output in outputs if output.content]:
            groups.append((name, bool(saved), outputs))
    return groups


def marking_page(results: list[Result], name: str, folder: Path, *, live: bool) -> str:
    """One assignment's page. Only a `live` one has a server to take its marks."""
    own = [result for result in results if result.work.assignment.name == name]
    return TEMPLATES.get_template("marking.html").render(
        title=name,
        names=sorted({result.work.assignment.name for result in results}),
        questions=own[0].work.assignment.questions,
        results=own,
        live=live,
        store=Store(folder / "files"),
        outputs_before=_outputs_before,
    )


def write_marking(results: list[Result], name: str, folder: Path) -> None:
    """The page, to read, and its answers as a notebook that holds no code cell."""
    page = marking_page(results, name, folder, live=False)
    _write_page(folder / f"{name}.html", page)
    works = [each.work for each in results if each.work.assignment.name == name]
    cells = []
    for question in works[0].assignment.questions:
        cells.append(new_markdown_cell(f"# {question.name}\n\n{question.scheme}"))
        for work in works:
            if text := work.prose(question):
                key = work.key(question.name)
                cells += [new_raw_cell(key), new_markdown_cell(text)]
    nbformat.write(new_notebook(cells=cells), folder / f"{name}.ipynb")
