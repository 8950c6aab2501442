"""Put the checks' results together with the marks that the instructor has entered."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from assignments._download import digest
from assignments._notebook import read_cells
from assignments._sheet import OVERRIDES, WRITTEN, Entry, Sheet, read_table
from assignments._sources import Question, description_of, is_check, name_of, points_of
from assignments._work import Work

NO_WORK = "No work to check."
# What the instructor may enter besides marks: a description, and the largest value.
TERMS = {
    "penalty": ("Late penalty, in per cent of the total", 100),
    "penalty-marks": ("Late penalty, in marks", 100),
    "extension": ("Extension, in days", 365),
}


@dataclass
class Part:
    """Marks that the instructor may override: a check's, all the code's, or the total."""

    name: str
    description: str
    out_of: float
    earned: float | None
    override: Entry
    problem: str | None = None

    @property
    def overridden(self) -> bool:
        return self.override.mark is not None

    @property
    def mark(self) -> float | None:
        return self.override.mark if self.overridden else self.earned


@dataclass
class Written:
    question: Question
    entry: Entry
    blank: bool
    found_elsewhere: str  # where a blank answer may be, if anywhere

    @property
    def mark(self) -> float | None:
        if self.entry.stale:
            return None
        untouched = all(mark is None for mark in self.entry.criteria)
        if self.entry.mark is None and untouched and self.blank:
            return None if self.found_elsewhere else 0
        return self.entry.mark


@dataclass
class Result:
    """One student's marks for one assignment."""

    work: Work
    checks: list[Part]
    automatic: Part
    answers: list[Written]
    written: float | None  # None until every written answer has its mark
    total: Part
    holds: list[str]
    terms: dict[str, Part]  # those of TERMS, and "copy" if there is a choice
    copies: list[Work]

    @property
    def is_excused(self) -> bool:
        days = self.terms["extension"].mark or 0
        return days > 0 and days >= self.work.student.days_late

    @property
    def final(self) -> float | None:
        """None while anything awaits a person."""
        total = None if self.holds else self.total.mark
        if total is None or self.is_excused:
            return total
        total *= 1 - (self.terms["penalty"].mark or 0) / 100
        return max(0, round(total - (self.terms["penalty-marks"].mark or 0), 6))

    def parts(self) -> list[Part]:
        return [*self.checks, self.automatic, self.total]

    def remarks(self) -> list[str]:
        notes = [] if self.is_excused else [*filter(None, [self.work.student.late])]
        for name, part in self.terms.items():
            if part.mark and name in TERMS:
                lifted = " (lifted)" * (self.is_excused and name != "extension")
                notes.append(f"{part.description}: {part.mark:g}{lifted}.")
        return notes + [each for each in self.work.notes() if each not in self.holds]

    def notes(self) -> list[str]:
        """What the student reads too."""
        return [*(f"Held: {each}" for each in self.holds), *self.remarks()] + [
            f"The mark for {part.name} is the instructor's."
            for part in self.parts()
            if part.overridden
        ]


def _earlier_answers(path: Path) -> dict[str, str]:
    cells = read_cells(path.read_bytes()) if path.exists() else None
    return {a.source: b.source for a, b in pairwise(cells or []) if a.kind == "raw"}


class Marks:
    """The two sheets in a folder of marks, as they are now."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.written = Sheet(out / "written.csv", WRITTEN)
        self.overrides = Sheet(out / "overrides.csv", OVERRIDES)
        self._earlier_answers = cache(_earlier_answers)
        if "replaces" in self.overrides.lacked and (out / "marks.csv").exists():
            # Release 0.1.0 left it to marks.csv to say what a total replaced.
            for old in read_table(out / "marks.csv", ["automatic", "written"])[1]:
                key = f"{old['assignment']}/total/{old['student']}"
                if old["written"]:
                    earned = float(old["automatic"]) + float(old["written"])
                    self.overrides.entered(key)["replaces"] = f"{earned:g}"

    def _written(self, work: Work, question: Question) -> Written:
        key, cells = work.key(question.name), work.answer(question)
        row = self.written.row(key, question.out_of)
        if row.get("mark") and not row.get("version"):
            # The first release kept no versions, but left a notebook of what was marked.
            path = self.out / "marking" / f"{work.assignment.name}.ipynb"
            before = self._earlier_answers(path).get(key)
            if before is not None and before.split() != work.prose(question).split():
                row["version"] = "earlier"
        criteria = [each.out_of for each in question.criteria]
        version = work.version(question)
        entry = self.written.look_up(key, question.out_of, version, criteria)
        places = [*work.beside, *["another cell"] * bool(work.text_elsewhere())]
        places += ["a file that was not read"] * bool(work.student.unread)
        return Written(question, entry, not cells, " or ".join(places))

    def _term(self, work: Work, name: str, version: str = "") -> Part:
        words, most = TERMS.get(name, ("The copy that counts", len(work.copies)))
        entry = self.overrides.look_up(work.key(name), most, version)
        return Part(name, words, most, None, entry)

    def _choose(self, copies: list[Work]) -> tuple[Work, Part]:
        """The instructor's choice; until then the copy that has marks, or the likeliest."""

        def marks_given(copy: Work) -> int:
            rows = [(self.written, q.name, copy.version(q)) for q in questions]
            rows.append((self.overrides, "automatic", copy.version()))
            return sum(s.entered(copy.key(n)).get("version") == v for s, n, v in rows)

        work, questions = copies[-1], copies[-1].assignment.questions
        version = digest([each.student.files[each.submission.file] for each in copies])
        choice = self._term(work, "copy", version)
        for number, copy in enumerate(copies, 1):
            if choice.mark == number and not choice.override.stale:
                return copy, choice
        files = [f"{n} is {each.submission.file}" for n, each in enumerate(copies, 1)]
        choice.problem = (
            f"There are several copies with different work: {', '.join(files)}"
        )
        self.overrides.row(work.key("copy"), len(copies))
        return max(reversed(copies), key=marks_given), choice

    def result(self, work: Work) -> Result:
        terms = {name: self._term(work, name) for name in TERMS}
        copies, doubts = work.copies, [*filter(None, [work.student.doubt])]
        if work.rivals:
            work, terms["copy"] = self._choose(copies)
            if problem := terms["copy"].problem:
                doubts.append(f"{problem}. For now, {work.submission.file} is marked.")
        code = work.version()

        def part(name: str, words: str, out_of: float, earned: float) -> Part:
            version = code
            if name == "total":
                version += "".join(work.version(each.question) for each in answers)
            entry = self.overrides.look_up(work.key(name), out_of, version, (), earned)
            return Part(name, words, out_of, earned, entry)

        checks, problems = [], work.run.problems()
        for cell in filter(is_check, work.assignment.source.cells):
            name, points = name_of(cell), points_of(cell)
            problem = problems.get(name) if work.submission.file else NO_WORK
            check = part(name, description_of(cell), points, points * (not problem))
            checks.append(replace(check, problem=problem))
        possible = sum(check.out_of for check in checks)
        earned = sum(check.mark or 0 for check in checks)

        holds = work.holds()
        if holds or work.student.doubt:
            self.overrides.row(work.key("automatic"), possible)
        automatic = part("automatic", "All the code", possible, earned)
        failed = [check for check in checks if check.problem]
        if failed and all(check.overridden for check in failed):
            holds = []
        holds = [] if automatic.overridden else doubts + holds

        answers = [self._written(work, each) for each in work.assignment.questions]
        for answer in answers:
            name = answer.question.name
            if answer.entry.stale:
                holds.append(f"The answer {name} has changed since it was marked.")
            elif answer.blank and answer.mark is None and answer.found_elsewhere:
                holds += [f"{name} is blank, and may be in {answer.found_elsewhere}."]
        marks = [answer.mark for answer in answers if answer.mark is not None]
        written = sum(marks) if len(marks) == len(answers) else None

        possible += sum(answer.question.out_of for answer in answers)
        total = part("total", "The total", possible, (automatic.mark or 0) + sum(marks))
        if written is None:
            total.earned = None
        holds = [] if total.overridden else holds
        for each in [total] if total.overridden else [*checks, automatic]:
            since = f"since the mark for {each.name} was overridden"
            if each.override.stale:
                holds.append(f"The work has changed {since}.")
            elif before := each.override.outdated:
                holds.append(f"The marks came to {before}, and have changed {since}.")
        return Result(
            work, checks, automatic, answers, written, total, holds, terms, copies
        )

    def save(self) -> None:
        self.out.mkdir(parents=True, exist_ok=True)
        self.written.save()
        self.overrides.save()
