"""The tables in which the instructor enters marks: written.csv and overrides.csv."""

import csv
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

WRITTEN = ["answer", "out_of", "mark", "comment", "criteria", "version"]
OVERRIDES = ["part", "out_of", "mark", "comment", "version", "replaces"]
FORMULA_SIGNS = ("=", "+", "-", "@")
UNMARKED = "?"  # a criterion that is still to be marked, as in "3 + ? + 4"


class Entry(NamedTuple):
    whole: float | None  # one mark for it all, which comes before the criteria
    criteria: list[float | None]
    comment: str
    stale: bool  # the work has changed since it was marked
    outdated: str  # the mark that this one replaced, if that is now another

    @property
    def mark(self) -> float | None:
        marks = [each for each in self.criteria if each is not None]
        if self.whole is None and marks and marks == self.criteria:
            return sum(marks)
        return self.whole


def as_text(text: str) -> str:
    """Stop a spreadsheet from running text as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text


def write_table(path: Path, rows: list[list], quoting: Any = csv.QUOTE_MINIMAL) -> None:
    unfinished = path.with_suffix(".part")
    with unfinished.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, quoting=quoting).writerows(rows)
    unfinished.replace(path)


def read_table(path: Path, needed: Sequence[str]) -> tuple[list[str], list[dict]]:
    """Return the columns and the rows."""
    advice = f"save it as comma-separated UTF-8, with the columns {', '.join(needed)}"
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            table = csv.DictReader(file, restval="", strict=True)
            rows, columns = list(table), list(table.fieldnames or [])
    except (ValueError, csv.Error) as error:
        raise ValueError(f"cannot read {path} ({error}): {advice}") from error
    if not set(needed) <= set(columns) or len(set(columns)) < len(columns):
        raise ValueError(f"cannot read {path}: {advice}, each column named once")
    for row in rows:
        if None in row:
            raise ValueError(
                f"cannot read {path}: the row {row[columns[0]]} has too many "
                "fields. Put quotes around a comment that holds a comma"
            )
    return columns, rows


class Sheet:
    """Marks and comments are kept as they were entered, and so are other columns.

    One column, ``assignment/part/student``, names a row. A spreadsheet cannot take it
    for a formula, nor turn the student 007 into 7 on saving.
    """

    def __init__(self, path: Path, columns: list[str]) -> None:
        self.path, self._key = path, columns[0]
        found, self._rows = read_table(path, columns[:4]) if path.exists() else ([], [])
        self._columns = found + [name for name in columns if name not in found]
        self._saved = self._table() if found == self._columns else None
        self._asked: set[str] = set()
        self.lacked = set(columns) - set(found)
        self._by_key: dict[str, dict[str, str]] = {}
        for row in self._rows:
            key = row[self._key].strip()
            if key and self._by_key.setdefault(key, row) is not row:
                raise ValueError(f"{path} has two rows for {key}")

    def _table(self) -> list[list[str]]:
        return [[row.get(name, "") for name in self._columns] for row in self._rows]

    def row(self, key: str, out_of: float) -> dict[str, str]:
        """The row of that name, which is added if need be."""
        if key not in self._by_key:
            self._by_key[key] = {self._key: key, "out_of": f"{out_of:g}"}
            self._rows.append(self._by_key[key])
        return self._by_key[key]

    def _number(self, text: str, most: float, key: str) -> float | None:
        if text.strip() in ("", UNMARKED):
            return None
        try:
            mark = float(text)
        except ValueError:
            mark = math.nan
        if not 0 <= mark <= most:
            raise ValueError(
                f"{self.path}: the mark for {key} is {text.strip()!r}, "
                f"not a number from 0 to {most:g}"
            )
        return mark

    def look_up(
        self,
        key: str,
        out_of: float,
        version: str,
        criteria: Sequence[float] = (),
        earned: float = 0,
    ) -> Entry:
        """What was entered for the work whose fingerprint is now `version`."""
        self._asked.add(key)
        row = self._by_key.get(key, {})
        whole = self._number(row.get("mark", ""), out_of, key)
        terms = [""] * len(criteria)
        if criteria and row.get("criteria", "").strip():
            terms = row["criteria"].split("+")
        if len(terms) != len(criteria):
            example = " + ".join(f"{most:g}" for most in criteria)
            raise ValueError(f"{self.path}: write the criteria of {key} like {example}")
        marks = [
            self._number(term, most, key)
            for term, most in zip(terms, criteria, strict=True)
        ]
        marked = any(mark is not None for mark in [whole, *marks])
        if not (marked and row.get("version", "").strip()):
            row.update(version=version, replaces="")
        if marked and not row.get("replaces"):
            row["replaces"] = f"{earned:g}"
        outdated = row["replaces"] if row["replaces"] != f"{earned:g}" else ""
        comment = row.get("comment", "")
        if comment == as_text(comment[1:]):
            comment = comment[1:]
        return Entry(whole, marks, comment, row["version"].strip() != version, outdated)

    def enter(
        self, key: str, out_of: float, mark: str, criteria: list[str], comment: str
    ) -> None:
        """Take marks that were given to the work as it now is."""
        row = self.row(key, out_of)
        # Blank, to be filled in by look_up, but not absent as in the first release.
        row.update(mark=mark, comment=as_text(comment), version=" ")
        if "criteria" in self._columns:
            terms = " + ".join(each or UNMARKED for each in criteria)
            row["criteria"] = terms if any(criteria) else ""

    def entered(self, key: str) -> dict[str, str]:
        """The row of that name if it holds a mark, and otherwise an empty one."""
        row = self._by_key.get(key, {})
        return row if row.get("mark") or row.get("criteria") else {}

    def students(self, assignment: str) -> set[str]:
        keys = (key.split("/", 2) for key in self._by_key)
        return {key[2] for key in keys if key[0] == assignment and len(key) == 3}

    def rename(self, assignment: str, old: str, new: str) -> None:
        """A row in which anything was entered under the new name stays as it is."""
        for key, row in list(self._by_key.items()):
            renamed = key.removesuffix(old) + new
            blank = self._by_key.get(renamed, {})
            taken = self.entered(renamed) or blank.get("comment")
            if key.split("/", 2)[::2] == [assignment, old] and not taken:
                self._rows = [each for each in self._rows if each is not blank]
                row[self._key] = renamed
                self._by_key[renamed] = self._by_key.pop(key)

    def unused(self) -> list[str]:
        """The rows that hold a mark and were never looked up."""
        return list(filter(self.entered, sorted(self._by_key.keys() - self._asked)))

    def save(self) -> None:
        if self._table() != self._saved:
            write_table(self.path, [self._columns, *self._table()])
            self._saved = self._table()
