"""A course as an instructor runs it: release, hand in, grade, read the results."""

import csv
import json
import os
import re
import zipfile
from functools import cache, cached_property
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from assignments import _autograde
from assignments.__main__ import main
from assignments._release import student_copy
from assignments._sandbox import require_bubblewrap

SOURCES = sorted(
    (Path(__file__).parents[2] / "course/assignments").glob("source/*/*.ipynb")
)
SECRET_BLOCK = re.compile(r"# BEGIN (SOLUTION|HIDDEN TESTS)\n(.*?)# END \1", re.DOTALL)

# A made-up assignment that runs at once: 4 + 3 marks for code, and 5 + 2 written.
# Each cell is (name, kind, whether it is an answer, marks, text).
TINY = [
    ("title", "markdown", False, 0, "# A made-up assignment"),
    (
        "setup",
        "code",
        False,
        0,
        "SEED = 0\nside = SEED + 3\nprint('The side is', side)",
    ),
    ("task", "markdown", False, 0, "## 1. Square a number, and find the area"),
    (
        "square",
        "code",
        True,
        0,
        "def square(x):\n    # BEGIN SOLUTION\n    return x * x\n    # END SOLUTION",
    ),
    (
        "square-check",
        "code",
        False,
        4,
        "# The square.\nassert square(2) == 4, 'Try 2.'\nprint('The visible checks pass.')"
        "\n# BEGIN HIDDEN TESTS\nassert square(31) == 961, 'secret'\n# END HIDDEN TESTS",
    ),
    ("area", "code", True, 0, "# BEGIN SOLUTION\narea = side**2\n# END SOLUTION"),
    (
        "area-check",
        "code",
        False,
        3,
        "# The area.\nassert area > 0, 'An area is positive.'"
        "\n# BEGIN HIDDEN TESTS\nassert area == (SEED + 3) ** 2\n# END HIDDEN TESTS",
    ),
    (
        "ask-proof",
        "markdown",
        False,
        0,
        "## 2. Prove it (written, 5 marks)\n\nShow that $x^2 \\ge 0$.\n\n"
        "| For | Marks |\n|---|---|\n| Positive $x$ | 2 |\n| The rest | 3 |",
    ),
    ("proof", "markdown", True, 5, "The model proof."),
    ("ask-report", "markdown", False, 0, "## 3. Report (written, 2 marks)"),
    ("report", "markdown", True, 2, "The model report."),
]


def tiny_source():
    cells = []
    for name, kind, answer, marks, text in TINY:
        grading = {"grade_id": name, "schema_version": 3, "task": False}
        grading |= {"solution": answer, "locked": not answer, "grade": marks > 0}
        new_cell = new_code_cell if kind == "code" else new_markdown_cell
        cell = new_cell(text, metadata={"nbgrader": grading}, id=name)
        if marks:
            cell.metadata.nbgrader.points = marks
        cells.append(cell)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


@cache
def why_no_sandbox():
    try:
        return require_bubblewrap()
    except ValueError as error:
        return str(error)


@pytest.fixture
def needs_sandbox():
    if why_no_sandbox():
        pytest.skip(why_no_sandbox())


class Course:
    seed = 17

    def __init__(self, root, cache, *, real=False):
        self.root, self.cache = root, cache
        self.submissions = root / "class"
        self.out = root / "class-marks"
        self.private = root / "private"
        self.paths = {path.stem: path for path in SOURCES}
        if not real:
            self.paths = {"tiny": self.private / "assignments/tiny/tiny.ipynb"}
            self.paths["tiny"].parent.mkdir(parents=True)
            nbformat.write(tiny_source(), self.paths["tiny"])

    @cached_property
    def sources(self):
        return {name: nbformat.read(path, 4) for name, path in self.paths.items()}

    def as_the_kit(self):
        return mock.patch.dict(os.environ, SVMELM_PRIVATE=str(self.private))

    def run(self, *arguments):
        with self.as_the_kit():
            main([str(each) for each in arguments])

    def grade(self, *options, command="grade"):
        """All the tests share one cache, so that each notebook is run once."""

        def run_once(steps, limits, judge, own_cache):
            return _autograde.run_once(steps, limits, judge, self.cache or own_cache)

        if why_no_sandbox() and "--docker" not in options:
            options += ("--no-sandbox",)
        with mock.patch("assignments._grade.run_once", run_once):
            self.run(command, self.submissions, *options)

    def download(self, files):
        self.submissions = self.root / "class.zip"
        with zipfile.ZipFile(self.submissions, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                is_raw = isinstance(content, bytes)
                archive.writestr(name, content if is_raw else json.dumps(content))

    def untouched(self, assignment="tiny"):
        with self.as_the_kit():
            return student_copy(assignment, self.seed)

    def solved(self, assignment="tiny", **changes):
        """The student copy, with the reference's answers typed into it."""
        notebook = self.untouched(assignment)
        for model in self.sources[assignment].cells:
            if model.metadata.nbgrader.solution:
                text = re.sub(r" *# (BEGIN|END) SOLUTION\n?", "", model.source)
                self.cell(notebook, model.id).source = text.replace("The model", "My")
        for name, text in changes.items():
            self.cell(notebook, name.replace("_", "-")).source = text
        return notebook

    @staticmethod
    def cell(notebook, name):
        (cell,) = (cell for cell in notebook.cells if cell.id == name)
        return cell

    def hand_in(self, student, file_name, notebook):
        path = self.submissions / student / file_name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_raw = isinstance(notebook, bytes)
        path.write_bytes(notebook if is_raw else json.dumps(notebook).encode())

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def enter(self, sheet, key, **entries):
        """Type into a row of written.csv or overrides.csv, or add one."""
        path, column = self.out / sheet, "answer" if sheet == "written.csv" else "part"
        columns = path.read_text(encoding="utf-8-sig").splitlines()[0].split(",")
        rows = {row[column]: row for row in self.table(sheet)}
        rows.setdefault(key, {column: key}).update(entries)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, columns)
            writer.writeheader()
            writer.writerows(rows.values())

    def mark_all(self):
        """Give full marks to every written answer."""
        for row in self.table("written.csv"):
            self.enter("written.csv", row["answer"], mark=row["out_of"])

    def row(self, student, assignment="tiny"):
        rows = {
            (row["student"], row["assignment"]): row for row in self.table("marks.csv")
        }
        return rows[student, assignment]

    def page(self, name):
        return BeautifulSoup((self.out / name).read_bytes(), "html.parser")

    def problems(self, student):
        """Map each check that earned nothing to what the feedback page says of it."""
        return {
            row["id"]: row.select_one(".quote").text
            for row in self.page(f"feedback/{student}.html").select("tr[id]")
            if row.select_one(".mark").text.startswith("0 /")
        }


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes a course of the made-up assignment, or with real=True of the kit's."""
    runs = tmp_path_factory.mktemp("cache")
    return lambda **options: Course(tmp_path_factory.mktemp("course"), runs, **options)


@pytest.fixture
def no_wheel(monkeypatch):
    """An empty file stands in for the wheel, which is slow to build."""

    def build(builder, directory, versions):
        path = Path(directory, "svmelm-1-py3-none-any.whl")
        path.touch()
        return [path]

    monkeypatch.setattr("hatchling.builders.wheel.WheelBuilder.build", build)


@pytest.fixture
def course(new_course):
    return new_course()


def squash(text):
    return "".join(text.split())


def passages(block):
    """Runs of whole lines, long enough not to turn up elsewhere by chance."""
    lines = [squash(line) for line in block.splitlines()]
    for start in range(len(lines)):
        passage = ""
        for line in lines[start:]:
            passage += line
            if len(passage) >= 70:
                yield passage
                break
    yield squash(block)


@pytest.fixture(scope="session")
def secrets_in():
    """A function that finds solutions, model answers and hidden tests in a text."""
    secret, public = [], []
    for path in SOURCES:
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "markdown" and cell.metadata.nbgrader.solution:
                secret.append(cell.source)
            else:
                secret += [block for _, block in SECRET_BLOCK.findall(cell.source)]
                public.append(SECRET_BLOCK.sub("", cell.source))
    shown = squash("".join(public))
    secrets = {
        each for block in secret for each in passages(block) if each not in shown
    }

    def find(text):
        text = squash(text)
        return sorted(secret for secret in secrets if secret in text)

    return find
