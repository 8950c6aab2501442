"""What one student handed in for one assignment, and what a person should know of it."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from assignments._assignment import Assignment
from assignments._autograde import Run
from assignments._download import Student, digest
from assignments._notebook import Cell, read_cells
from assignments._release import INSTALL
from assignments._sources import Question, is_check
from assignments._submission import (
    Submission,
    added_lines,
    different_copies,
    extract,
    own_functions,
    resemblance,
)

DOCUMENTS = {".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".docx", ".odt"}
HARMLESS_LINE = re.compile(r"\s*(#.*|(import|from) .*|[%!].*)?")
REMARK = re.compile(r"#[^\n]*|\"\"\".*?\"\"\"|'''.*?'''", re.DOTALL)
WORDS_IN_AN_ANSWER = 30


@dataclass
class Work:
    student: Student
    assignment: Assignment
    submission: Submission
    beside: dict[str, bytes]  # the files that are no assignment's notebook
    run: Run = field(default_factory=Run)
    rivals: list["Work"] = field(default_factory=list)  # copies with different work
    asides: list[str] = field(default_factory=list)  # for the instructor alone

    @property
    def copies(self) -> list["Work"]:
        return [*self.rivals, self]

    def key(self, part: str) -> str:
        return f"{self.assignment.name}/{part}/{self.student.name}"

    def answer(self, question: Question) -> list[Cell]:
        return [
            cell
            for name in question.section
            if name in self.submission.answered
            for cell in self.submission.cells[name]
        ]

    def prose(self, question: Question) -> str:
        """The answer, without the code of any coding task that is part of it."""
        own = self.submission.cells.get(question.name, [])
        cells = [c for c in self.answer(question) if c.kind != "code" or c in own]
        return "\n\n".join(cell.source for cell in cells).strip()

    def text_elsewhere(self) -> list[Cell]:
        """Prose outside every written answer, which may be a misplaced one."""
        answers = {n for each in self.assignment.questions for n in each.section}
        cells = [Cell("code", code) for code in self._added_to_locked_cells().values()]
        for name in self.submission.cells:
            if name in self.submission.answered - answers:
                cells += self.submission.cells[name]
        given = "\n".join(cell.source for cell in self.assignment.handout.values())

        def words(code: str) -> int:
            remarks = [each for each in REMARK.findall(code) if each not in given]
            return len(" ".join(remarks).split())

        return [
            cell
            for cell in cells
            if cell.kind != "code" or words(cell.source) >= WORDS_IN_AN_ANSWER
        ]

    def _added_to_locked_cells(self) -> dict[str, str]:
        return {
            name: added_lines(self.assignment.handout[name].source, code)
            for name, code in self.submission.edited.items()
        }

    def version(self, question: Question | None = None) -> str:
        """A fingerprint of what is marked: one written answer, or else all the code."""
        if question:
            cells = self.answer(question) or self.text_elsewhere()
            texts = [cell.source for cell in cells]
            texts += [each.content for c in cells for each in c.attachments.values()]
        else:
            texts = self.submission.code()
        parts = ["".join(text.split()).encode() for text in texts]
        return digest(parts + sorted(self.beside.values()))

    def holds(self) -> list[str]:
        """Why the automatic mark may be too low for the work that was done."""
        work, unread = self.submission, self.student.unread
        if not work.file:
            return unread + [self._why_not_marked(name) for name in self.beside]
        failed = self.run.problems()
        if not failed:
            return []
        holds = unread + self._doubts_from_the_run()
        holds += [
            self._why_not_marked(name)
            for name in self.beside
            if not work.answered or PurePosixPath(name.lower()).suffix not in DOCUMENTS
        ]
        if work.seed not in (None, self.assignment.seed):
            holds.append("A check may fail only because the seed was changed.")
        elif 2 * work.recognised < len(self.assignment.handout):
            holds.append("Most of the handout's cells are missing.")
        else:
            holds += [
                f"The locked cell {name} was changed, and is restored for marking."
                for name, added in self._added_to_locked_cells().items()
                if name != INSTALL
                and not is_check(self.assignment.handout[name])
                and not all(map(HARMLESS_LINE.fullmatch, added.splitlines()))
            ]
        versions = Counter(name for name, _ in own_functions(work, self.assignment))
        for function in self.assignment.stubs:
            definition = re.compile(rf"\bdef +{function} *\(")
            cells = [c for c in work.every_cell() if definition.search(c.source)]
            if versions[function] > 1:
                holds.append(f"{function} is written more than once.")
            elif any(cell.kind != "code" for cell in cells):
                holds.append(f"{function} is written in a text cell, which is not run.")
            elif not versions[function] and any(
                re.search(rf"# *{definition.pattern}", cell.source) for cell in cells
            ):
                holds.append(f"{function} is commented out.")
        holds += [
            f"{name} holds text that could not be run as code."
            for name, cell in self.assignment.handout.items()
            if cell.cell_type == "code"
            and any(
                name in c.names and c.kind != "code" for c in work.cells.get(name, [])
            )
        ]
        return holds

    def _doubts_from_the_run(self) -> list[str]:
        doubts: dict[str, str] = {}  # by message, since one cause fails many cells
        for role, name, message, circumstantial in self.run.failures:
            missing = re.match(r"NameError: name '(\w+)'", message)
            unanswered = missing and missing[1] in self.assignment.variables
            if name in self.run.passed_at_end:
                continue
            if circumstantial and not unanswered:
                doubts.setdefault(message, f"At {name}: {message.rstrip('.')}.")
            elif role == "visible" and name in self.submission.seen_to_pass:
                doubts[name] = (
                    f"{name} passes in the saved notebook, but not in marking."
                )
        return list(doubts.values())

    def _why_not_marked(self, name: str) -> str:
        expected = f"{self.assignment.name}.ipynb"
        if read_cells(self.beside[name]) is not None:
            return f"{name} has none of this assignment's cells."
        if ".ipynb" in name.lower():
            return f"{name} is corrupt, or is not a notebook."
        if name.lower().endswith(".py"):
            return f"{name} is a script. Only the notebook, {expected}, is run."
        return f"{name} is not a notebook, and may hold the work."

    def notes(self) -> list[str]:
        """For the student and the instructor."""
        work, seed = self.submission, self.assignment.seed
        notes = [*work.notes, *self.student.unread]
        if not work.file:
            notes.append(f"{self.assignment.name}.ipynb was not found.")
        if work.seed not in (None, seed):
            notes.append(f"Written for seed {work.seed}, marked with seed {seed}.")
        notes += [
            f"{name} passes only after later cells have run, and earns its marks."
            for name in self.run.passed_at_end
        ]
        return notes


def find_work(student: Student, assignments: list[Assignment]) -> list[Work]:
    """One for each assignment, whether or not it was handed in."""
    copies: dict[str, list[Submission]] = {each.name: [] for each in assignments}
    beside = {}
    for file, content in student.files.items():
        cells = read_cells(content) or []
        readings = [(extract(file, cells, each), each) for each in assignments]
        # Assignments share a few cells, so the one that it is most like.
        work, assignment = max(readings, key=lambda pair: resemblance(*pair))
        if resemblance(work, assignment):
            copies[assignment.name].append(work)
        else:
            beside[file] = content
    works = []
    for each in assignments:
        different = different_copies(copies[each.name], each, student.file_ids)
        every = [Work(student, each, copy, beside) for copy in different]
        for copy in every:
            copy.asides += filter(None, [student.aside])
        works.append(replace(every[-1], rivals=every[:-1]))
    return works
