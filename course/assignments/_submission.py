"""Find a student's notebook and take the student's own work out of it."""

import difflib
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from assignments._assignment import Assignment
from assignments._code import functions_in, parse
from assignments._download import digest
from assignments._notebook import Cell, Output
from assignments._release import INSTALL
from assignments._sources import SEED_LINE, is_answer, is_check, is_written

# Cells that an earlier release handed out, for notebooks that have lost their checksums.
RELEASED = (
    Path(__file__).with_name("templates").joinpath("released.txt").read_text("ascii")
)
LATER_WHEEL = re.compile(r"svmelm-(?!0\.1\.0-)\d")
UNANSWERED = "YOUR ANSWER HERE"
FENCED = re.compile(r"^```.*?\n(.*?)^```", re.MULTILINE | re.DOTALL)


@dataclass
class Submission:
    """A student's work, filed under the name of the handout's cell that it follows."""

    file: str = ""
    seed: int | None = None
    names_later_wheel: bool = False  # than 0.1.0, whose ELM had other defaults
    cells: dict[str, list[Cell]] = field(default_factory=dict)  # answers, added cells
    edited: dict[str, str] = field(default_factory=dict)  # locked code, as changed
    answered: set[str] = field(default_factory=set)  # where the student wrote anything
    outputs: dict[str, list[Output]] = field(default_factory=dict)  # as saved
    seen_to_pass: set[str] = field(default_factory=set)  # checks, by their outputs
    recognised: int = 0  # how many of the handout's cells are there
    notes: list[str] = field(default_factory=list)

    def every_cell(self) -> list[Cell]:
        changed = [Cell("code", code) for code in self.edited.values()]
        return [cell for cells in self.cells.values() for cell in cells] + changed

    def code(self) -> list[str]:
        return [cell.source for cell in self.every_cell() if cell.kind == "code"]


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0].strip()


def _names(cells: list[Cell], assignment: Assignment) -> list[str | None]:
    """Say which of the handout's cells each one is: by its id, or else by its text."""
    unmet = dict(assignment.handout)
    names: list[str | None] = []
    for cell in cells:
        # A pasted cell keeps its id, so only the first with that id is the original.
        names.append(next((name for name in cell.names if name in unmet), None))
        unmet.pop(names[-1] or "", None)
    for index, cell in enumerate(cells):
        for name, original in unmet.items() if names[index] is None else ():
            titled = original.source.startswith("#") and not is_answer(original)
            key = _first_line if titled else str.strip
            if not is_written(original) and key(cell.source) == key(original.source):
                names[index] = name
                del unmet[name]
                break
    return names


def added_lines(before: str, after: str) -> str:
    old, new = before.strip().splitlines(), after.strip().splitlines()
    changes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return "\n".join(
        line for kind, *_, i, j in changes if kind != "equal" for line in new[i:j]
    )


def extract(file: str, cells: list[Cell], assignment: Assignment) -> Submission:
    work = Submission(file)
    work.names_later_wheel = any(LATER_WHEEL.search(cell.source) for cell in cells)
    # Whatever is added between a written question and its answer is part of the answer.
    home = {name: each.name for each in assignment.questions for name in each.section}
    anchor = next(iter(assignment.handout))

    def keep(cell: Cell, *, is_new: bool = True) -> None:
        if anchor in home and cell.kind == "code" and parse(cell.source) is None:
            cell = replace(cell, kind="markdown")  # prose, typed into a code cell
        if cell.kind != "code":
            cell = replace(cell, source=cell.source.replace(UNANSWERED, ""))
        if cell.source.strip():
            work.cells.setdefault(anchor, []).append(cell)
            if is_new:
                work.answered.add(anchor)

    for cell, name in zip(cells, _names(cells, assignment), strict=True):
        anchor = name or anchor
        work.outputs.setdefault(anchor, []).extend(cell.outputs)
        if name is None:
            keep(cell)
            continue
        original = assignment.handout[name]
        is_telling = name in cell.names or not is_answer(original)
        work.recognised += is_telling and name != INSTALL
        text = cell.source.strip()
        unchanged = cell.as_released or text == original.source.strip()
        unchanged |= digest([name.encode(), text.encode()]) in RELEASED
        if SEED_LINE.search(original.source):
            match = SEED_LINE.search(cell.source)
            work.seed = int(match[1]) if match else None
        if is_answer(original):
            if original.cell_type == "code" and cell.kind != "code":
                code = "\n".join(FENCED.findall(cell.source)) or cell.source
                if parse(code) is not None:
                    cell = replace(cell, kind="code", source=code)
                    work.notes.append(f"{name} was a text cell, and was run as code.")
            keep(cell, is_new=not unchanged)
        elif unchanged:
            kinds = {output.kind for output in cell.outputs}
            if is_check(original) and kinds and "error" not in kinds:
                work.seen_to_pass.add(name)
        elif original.cell_type != "code":
            typed = added_lines(original.source, cell.source)
            keep(replace(cell, kind="markdown", source=typed))
        else:
            work.edited[name] = cell.source
            if is_check(original):
                work.notes.append(f"The check {name} was edited and is restored.")
    return work


def own_functions(work: Submission, assignment: Assignment) -> list[tuple[str, str]]:
    """Each different version that the student wrote of a function that was asked for."""
    return sorted(
        {
            (name, text)
            for code in work.code()
            for name, text in functions_in(code)
            if assignment.stubs.get(name, text) != text
        }
    )


def resemblance(work: Submission, assignment: Assignment) -> int:
    return work.recognised + len(own_functions(work, assignment))


def different_copies(
    copies: list[Submission], assignment: Assignment, file_ids: dict[str, str]
) -> list[Submission]:
    """Those that hold different work, with the likeliest last: the fullest, then newest."""
    usual = f"{assignment.name}.ipynb"

    def rank(copy: Submission) -> tuple:
        uploaded = int(file_ids.get(copy.file, 0))
        return len(copy.answered), uploaded, copy.file == usual, copy.file

    *others, last = sorted(copies, key=rank) or [Submission()]
    blank = [each for each in others if not (each.answered or each.edited)]
    by_text = {}
    for copy in [*(each for each in others if each not in blank), last]:
        # Canvas adds -1 to the name of a file that is handed in again.
        name = re.sub(r"-\d+\.ipynb$", ".ipynb", copy.file.rpartition("/")[2])
        if name not in (usual, ""):
            copy.notes.append(f"{usual} was renamed: {copy.file} was marked.")
        copy.notes += [f"{each.file} is a blank copy." for each in blank]
        by_text[frozenset(cell.source for cell in copy.every_cell())] = copy
    return sorted(by_text.values(), key=rank)
