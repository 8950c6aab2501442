"""Notes for the instructor on work that repeats the solutions or a classmate's."""

import keyword
import re
import textwrap

from assignments._code import plain
from assignments._sources import SOLUTION, name_of
from assignments._work import Work

TOKEN = re.compile(r"\.?[^\W\d]\w*|\d[\w.]*|\S")
RUN_LENGTH = 8
# Honest answers to a shorter task are often the same but for their names.
SHORTEST_PASSAGE = 40
SHORTEST_IN_ALL = 100

Runs = set[tuple[str, ...]]


def _runs(tokens: list[str]) -> Runs:
    starts = range(len(tokens) - RUN_LENGTH + 1)
    return {tuple(tokens[start : start + RUN_LENGTH]) for start in starts}


def _code_runs(*cells: str) -> Runs:
    """Without comments and layout, and with every variable called the same."""
    tokens = TOKEN.findall("\n".join(map(plain, cells)))
    return _runs(
        ["_" if t.isidentifier() and not keyword.iskeyword(t) else t for t in tokens]
    )


def _word_runs(text: str) -> Runs:
    return _runs(re.findall(r"\w+", text.lower()))


def _same_code(originals: list[tuple[str, Runs]], own: Runs) -> list[str]:
    """The tasks of whose runs nine tenths are repeated, if that is enough to tell."""
    repeated = [
        (name, len(runs))
        for name, runs in originals
        if len(runs) >= SHORTEST_PASSAGE and len(runs & own) >= 0.9 * len(runs)
    ]
    enough = sum(size for _, size in repeated) >= SHORTEST_IN_ALL
    return list(dict(repeated)) if enough else []


def _same_words(originals: dict[str, Runs], own: dict[str, Runs]) -> list[str]:
    """The questions for which half of the shorter answer is in the other."""
    return [
        name
        for name, runs in originals.items()
        if 2 * len(runs & own[name])
        >= max(SHORTEST_PASSAGE, min(len(runs), len(own[name])))
    ]


def note_likeness(works: list[Work]) -> None:
    """For the works of one assignment. No mark depends on it."""
    assignment = works[0].assignment
    given = _code_runs(*(cell.source for cell in assignment.handout.values()))
    solutions = [
        (name_of(cell), _code_runs(textwrap.dedent(block)))
        for cell in assignment.source.cells
        for block in SOLUTION.findall(cell.source)
    ]
    models = {each.name: _word_runs(each.scheme) for each in assignment.questions}
    handed_in = []
    for work in works:
        tasks = [
            (name, _code_runs(*(c.source for c in cells if c.kind == "code")) - given)
            for name, cells in work.submission.cells.items()
        ]
        answers = {
            each.name: _word_runs(work.prose(each)) - _word_runs(each.text)
            for each in assignment.questions
        }
        handed_in.append((work, tasks, answers))

    for work, _, answers in handed_in:
        code = _code_runs(*work.submission.code())
        classmates = [
            f"{other.student.title} ({', '.join(parts)})"
            for other, tasks, theirs in handed_in
            if other.student is not work.student
            and (parts := _same_code(tasks, code) + _same_words(theirs, answers))
        ]
        if len(classmates) > 3:
            classmates[3:] = [f"and {len(classmates) - 3} more"]
        for words, found in [
            ("Code matches the public solution", _same_code(solutions, code)),
            ("Writing matches the model answer", _same_words(models, answers)),
            ("Work matches a classmate's", classmates),
        ]:
            work.asides += [f"{words}: {', '.join(found)}."] * bool(found)
        if any("BEGIN SOLUTION" in each for each in work.submission.code()):
            work.asides.append("The notebook holds markers from the instructor's copy.")
