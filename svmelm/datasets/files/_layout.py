"""Find the table among a file's rows: titles, names, units, data and totals."""

import re
from collections import Counter
from itertools import pairwise

from svmelm.datasets.files._cells import decimal_marks, is_gap, is_value
from svmelm.datasets.files._notes import Fault, Note, listed, name_rows
from svmelm.datasets.files._sheet import Line, Sheet

SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|median):?", re.I)
UNIT = re.compile(r"[(\[].*[)\]]|.*[%°/²³$€£].*|[kcmµμ]?[gmsl]|[kMG]?(Pa|N|W|Hz)|-|")
ASK_HEADER = "Give `header` the number of the row of names, or 0 if there is none."
ASK_SEPARATOR = "Check the file, or name its `separator`."


def find_table(
    sheet: Sheet, header: int | None, target: str | None, notes: list[Note]
) -> tuple[list[str] | None, list[Line]]:
    """The columns' names, if the file has any, and the data rows, all of one length."""
    rows = sheet.rows
    if len(rows) < 2:
        raise Fault("The file holds no table: it has fewer than two rows.")
    if sheet.names:
        return sheet.names, rows
    profile = Profile(rows)
    if profile.width < 2:
        raise Fault("Found one column only.", ASK_SEPARATOR)

    if header is None:
        header = _find_header(rows[:100], profile, target)
    if header:
        names = next((row.cells for row in rows if row.number == header), None)
        if names is None:
            raise Fault(f"Row {header} is blank or absent.", ASK_HEADER)
        start = sum(row.number <= header for row in rows)
        notes.append(Note(f"The columns' names are in row {header}."))
        above = [row.number for row in rows[: start - 1]]
        if start < len(rows) and profile.holds_units(rows[start]):
            notes.append(Note(f"Skipped row {rows[start].number}, read as units."))
            start += 1
    else:
        names = None
        start = next((i for i, row in enumerate(rows) if not profile.is_title(row)), 0)
        notes.append(
            Note("There is no header, so the columns are column1, column2, ...")
        )
        above = [row.number for row in rows[:start]]
    if above:
        notes.append(Note(f"Skipped {name_rows(above)}, above the table."))

    body = _drop_extras(rows[start:], names, notes)
    if not body:
        raise Fault("Found no rows of data.", ASK_SEPARATOR)
    if names and _has_row_names(body, len(names), sheet.separator):
        names = ["", *names]
    return names, _align(body, names, profile.width, sheet.separator, notes)


class Profile:
    """What an ordinary row looks like, judged from rows well below the top."""

    def __init__(self, rows: list[Line]) -> None:
        self.sample = [row.cells for row in rows[min(len(rows) // 2, 100) :][:200]]
        self.width = Counter(map(len, self.sample)).most_common(1)[0][0]
        self.sample = [cells for cells in self.sample if len(cells) == self.width]
        self.filled = sorted(map(_filled, self.sample))[len(self.sample) // 2]
        self.rows = rows
        self.numeric: list[int] = []
        self.text: list[int] = []
        for j, column in enumerate(zip(*self.sample, strict=True)):
            if present := [cell for cell in column if not is_gap(cell)]:
                numeric = 2 * sum(map(is_value, present)) >= len(present)
                (self.numeric if numeric else self.text).append(j)

    def count(self, row: Line) -> tuple[int, int]:
        """How many words, and how many values, the row has in the numeric columns."""
        # R writes no name above its rows' names, which moves the others one place left.
        cells = [""] * (len(row.cells) == self.width - 1) + row.cells
        others = [other for other in self.sample if other != cells]
        values = [  # a word that recurs among numbers is a level, as in 1, 2, "many"
            is_value(cells[j]) or any(other[j] == cells[j] for other in others)
            for j in self.numeric
            if j < len(cells) and not is_gap(cells[j])
        ]
        return values.count(False), values.count(True)

    def recurring(self, row: Line) -> list[bool]:
        """For each column of categories: does the row's label occur in other rows?"""
        others = [
            other.cells
            for other in self.rows[:5000]
            if len(other.cells) == self.width
            # A header may be repeated, but in a table of words so may any row.
            and (other.cells != row.cells if self.numeric else other is not row)
        ]
        answers = []
        for j in self.text:
            labels = Counter(cells[j] for cells in others)
            if j < len(row.cells) and not is_gap(row.cells[j]):
                if row.cells[j] in labels:
                    answers.append(True)
                elif 3 * len(labels) <= len(others):
                    answers.append(False)
        return answers

    def is_title(self, row: Line) -> bool:
        sparse = _filled(row.cells) < self.filled or len(row.cells) != self.width
        words, values = self.count(row)
        return (
            sparse and (words > values or not values) and not any(self.recurring(row))
        )

    def holds_names(self, row: Line) -> bool:
        words, values = self.count(row)
        # A lone word beside a familiar category is a typo in a row of data.
        return words > values and not (words == 1 and any(self.recurring(row)))

    def holds_units(self, row: Line) -> bool:
        words, values = self.count(row)
        return self.holds_names(row) and (_mostly_units(row) or words > 1 > values)


def _mostly_units(row: Line) -> bool:
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in row.cells) > len(row.cells)


def _find_header(rows: list[Line], profile: Profile, target: str | None) -> int:
    """The number of the row of names, or 0."""

    def is_data(row: Line) -> bool:
        words, values = profile.count(row)
        return values > 0 == words and _filled(row.cells) >= profile.filled

    def names_target(row: Line) -> bool:
        return target is not None and target.casefold() in map(str.casefold, row.cells)

    def could_name(row: Line) -> bool:
        filled = _filled(row.cells)
        wide = filled > max(1, profile.filled / 2)
        lone = profile.filled == 2 and not row.cells[0]  # the other column is an index
        # Too few names just above the data are a fault to report, not a title to skip.
        # Unquoted decimal commas can at most double the width.
        short = 1 < filled == len(row.cells) >= profile.width / 2
        short = short and row is rows[end - 1]
        return profile.holds_names(row) and (wide or lone or short)

    end = next((i for i, row in enumerate(rows) if is_data(row)), len(rows))
    candidates = [row for row in rows[:end] if could_name(row)]
    if candidates:
        fitting = [row for row in candidates if len(row.cells) == profile.width]
        candidates = fitting or candidates
        candidates = [row for row in candidates if names_target(row)] or candidates
        # Titles and headings over groups of columns have fewer distinct cells than names.
        most = max(len(set(row.cells) - {""}) for row in candidates)
        *earlier, last = [r for r in candidates if len(set(r.cells) - {""}) == most]
        if not earlier or earlier[-1].number < last.number - 1:
            return last.number
        if _mostly_units(last):
            return earlier[-1].number
        both = f"Rows {earlier[-1].number} and {last.number} both look like names."
        raise Fault(both, ASK_HEADER)

    # No words stand above the numbers. The names may be numbers too, or all is text.
    first, second, *_ = [r for r in rows if not profile.is_title(r)] + 2 * rows[-1:]
    recurring = profile.recurring(first)
    if (names_target(first) or not profile.numeric) and not any(recurring):
        return first.number
    strange = profile.count(first)[0] or (recurring and not any(recurring))
    if strange or (_counts_up(first) and not _counts_up(second)):
        odd = [first.cells[j] for j in profile.numeric if j < len(first.cells)]
        shown = listed(
            ([cell for cell in odd if not is_value(cell)] or first.cells)[:4]
        )
        fact = f"Row {first.number} ({shown}) could hold names or data."
        raise Fault(fact, ASK_HEADER)
    return 0


def _counts_up(row: Line) -> bool:
    """Whether the row runs like 0, 1, 2 or 2019, 2020, 2021."""
    cells = [cell for cell in row.cells if is_value(cell)]
    if len(cells) < 3 or not all(cell.isdecimal() for cell in cells):
        return False
    steps = {float(b) - float(a) for a, b in pairwise(cells)}
    return len(steps) == 1 and steps.pop() > 0


def _drop_extras(
    body: list[Line], names: list[str] | None, notes: list[Note]
) -> list[Line]:
    below: list[int] = []
    while body:
        label = next(cell for cell in body[-1].cells if cell)
        remark = _filled(body[-1].cells) == 1 and not is_value(label)
        summary = SUMMARY.fullmatch(label) and all(label not in c for _, c in body[:-1])
        if not remark and not summary:
            break
        below.insert(0, body.pop().number)
    extras = {n for n, c in body if c == names or (c[0][:1] == "#" and len(c) == 1)}
    for numbers, kind in [
        (below, "totals or remarks"),
        (sorted(extras), "comments or a repeated header"),
    ]:
        if numbers:
            notes.append(Note(f"Dropped {name_rows(numbers)}: {kind}.", warns=True))
    return [row for row in body if row.number not in extras]


def _has_row_names(body: list[Line], n_names: int, separator: str) -> bool:
    """R's write.table names each row, and gives that column no cell in the header."""
    first = [cells[0] for _, cells in body]
    longer = [
        cells for _, cells in body if len(cells) == n_names + 1 and all(cells[-2:])
    ]
    if 2 * len(longer) <= len(body) or len(set(first) - {""}) < len(body):
        return False
    if separator == "," and first[0].isdecimal():  # a decimal comma may make the cell
        return first == [str(i + 1) for i in range(len(body))]
    return all(name.isdecimal() or not decimal_marks(name) for name in first)


def _align(
    body: list[Line],
    names: list[str] | None,
    width: int,
    separator: str,
    notes: list[Note],
) -> list[Line]:
    """Refuse rows with cells too many or too few, unless stray separators explain them."""
    if names is None:
        used = max((_extent(c) for _, c in body if len(c) == width), default=width)
    else:
        width, used = len(names), _extent(names)
    closed = []
    for number, cells in body:
        if len(cells) == width:
            continue
        if separator == "\t" and _filled(cells) == used < _extent(cells):
            cells[:] = filter(None, cells)
            closed.append(number)
        if not _extent(cells) <= used <= len(cells):
            raise Fault(
                f"Row {number} has {len(cells)} cells where {used} are expected.",
                "Correct it, or check the `separator` and the `header`.",
            )
        cells[used:] = [""] * (width - used)
    if closed:
        notes.append(Note(f"Read a run of tabs as one in {name_rows(closed)}."))
    return body


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _extent(cells: list[str]) -> int:
    return max(j for j, cell in enumerate(cells, start=1) if cell)
