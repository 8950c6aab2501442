"""Read a user's table, and keep an account of every decision."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from svmelm._checks import warn
from svmelm.datasets.files._cells import spellings, tidy
from svmelm.datasets.files._columns import Column
from svmelm.datasets.files._doubts import doubt_columns, possible_targets
from svmelm.datasets.files._formats import read_sheet
from svmelm.datasets.files._layout import find_table
from svmelm.datasets.files._notes import (
    Doubt,
    Doubts,
    Fault,
    Note,
    listed,
    name_rows,
    quote,
)
from svmelm.datasets.files._sheet import Line, Options, Sheet


class Reading(NamedTuple):
    table: pd.DataFrame  # inputs and target; its index counts the columns' cells
    targets: list[str]  # the target, then any column that may be meant instead
    columns: dict[str, Column]  # all, with those left out
    sheet: Sheet
    notes: list[Note]
    doubts: list[Doubt]


def read_table(
    path: str | os.PathLike[str],
    *,
    target: str | None = None,
    drop: Iterable[str] = (),
    keep: Iterable[str] = (),
    categorical: Iterable[str] = (),
    missing: Iterable[str] | None = None,
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> tuple[pd.DataFrame, pd.Series]:
    """Read inputs and a target from delimited text, ``.xlsx``, ARFF or LIBSVM's format.

    The file may be packed as ``.gz``, ``.bz2``, ``.xz`` or ``.zip``.
    The separator, the decimal mark and the header are found from the file. Titles,
    units, totals and rows without a target are dropped. Identifiers, row counters and dates
    are left out. A target of numbers stays numbers unless it is named in ``categorical``.
    The limits are 100 MB, 1,000,000 rows, 2,000 columns and 10,000,000 cells.

    Parameters
    ----------
    path : str or path
    target : str, optional
        The column to predict; by default the last. Here and below, names match in any
        letter case. Without a header the names are ``column1``, ``column2``, ...
    drop : list of str
        Columns to leave out.
    keep : list of str
        Columns to use as they stand, although they look like identifiers, dates, codes or
        a copy of the target, or seem to hold a code for gaps.
    categorical : list of str
        Columns to read as labels, even if they hold numbers.
    missing : list of str, optional
        What marks a missing value besides an empty cell. Replaces the usual marks,
        such as ``?``, ``NA`` and ``NaN``. ``"age=99"`` holds for one column only.
    header : int, optional
        The row of names, counting from 1 as an editor does, or 0 if there is none.
    separator : str, optional
        One character, ``"tab"``, or ``"space"`` for any run of blanks.
    decimal : {".", ","}, optional
    sheet : str, optional
        Needed if several sheets of a workbook hold a table.
    encoding : str, default="utf-8-sig"
        The default reads UTF-8, with or without a byte-order mark.

    Returns
    -------
    X : DataFrame of shape (n_samples, n_features)
        Floats and categoricals, with NaN where a value is missing.
        ``X.attrs["notes"]`` lists, as sentences, how the file was read.
    y : Series of shape (n_samples,)
        Floats or a categorical, with no missing value.

    Raises
    ------
    ValueError
        If the file is faulty or ambiguous. The message names the row, or lists every
        doubt with the keywords that settle it.

    Warns
    -----
    UserWarning
        If rows of data or columns were left out unasked, or something needs a check.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "beams.csv")
    ...     _ = path.write_text("Wood;Load\\noak;7,5\\npine;4,25\\n", encoding="utf-8")
    ...     X, y = read_table(path, target="load")
    >>> X["Wood"].tolist(), y.tolist()
    (['oak', 'pine'], [7.5, 4.25])
    """
    options = Options(
        target,
        drop,
        keep,
        categorical,
        missing,
        header,
        separator,
        decimal,
        sheet,
        encoding,
    )
    table, (name, *_), _, _, notes, doubts = read_file(Path(path), options)
    if doubts:
        raise Doubts(doubts)
    X = table.reset_index(drop=True)
    y = X.pop(name)
    X.attrs["notes"] = [str(note) for note in notes]
    if alarms := [str(note) for note in notes if note.warns]:
        warn(" ".join(alarms))
    return X, y


def read_file(path: Path, options: Options) -> Reading:
    if options.decimal not in (None, ".", ","):
        raise ValueError(f"`decimal` must be '.' or ',', got {options.decimal!r}.")
    if not isinstance(options.target, str | None):
        raise ValueError(f"`target` must be a column's name, got {options.target!r}.")
    sheet = read_sheet(path, options)
    notes = [Note(f"Read {sheet.kind}.")]
    wanted = options.target and tidy(options.target)
    header, body = find_table(sheet, options.header, wanted, notes)
    marks = None if options.missing is None else _texts(options.missing)
    columns = _cut_columns(header, body, sheet, marks)
    notes.extend(_idle_marks(marks or [], columns))

    def find(names: Iterable[str] | None, option: str) -> list[Column]:
        texts = _texts(names or ())
        return [columns[find_column(name, list(columns), option)] for name in texts]

    for column in find(options.categorical, "categorical"):
        column.labelled = column.kept = True
    for column in find(options.keep, "keep"):
        column.kept = True
    dropped, groups = find(options.drop, "drop"), find(options.groups, "groups")
    others = [column for column in columns.values() if column not in dropped + groups]
    doubts: list[Doubt] = []
    targets = possible_targets(find(wanted or sheet.outputs, "target"), others, doubts)
    target, last = targets[0], "" if wanted or sheet.outputs else "the last column, "
    if target not in others:
        option = "`drop`" if target in dropped else "`groups`"
        raise Fault(
            f"{quote(target.name)} is the target.", f"It cannot be in {option}."
        )
    notes.append(Note(f"The target is {last}{quote(target.name)}."))
    notes.extend(Note(f"Ignored {quote(c.name)}, as asked.") for c in dropped)
    inputs = _choose_inputs([c for c in others if c is not target], notes)
    if not header and not wanted and _label_is_first(inputs, target):
        fact = f"{quote(inputs[0].name)} looks more like a label than the last column."
        notes.append(Note(fact, "If it is one, name it as `target`."))

    decimal = "." if sheet.names else options.decimal
    table = _convert([*inputs, target], decimal, sheet.separator, notes)
    table = _drop_rows(table, np.array(target.rows), notes)
    notes.extend(map(Note, _describe(table)))
    names = [column.name for column in targets if column.name in table]
    doubts.extend(doubt_columns(table, names, columns, declared=bool(sheet.names)))
    return Reading(table, names, columns, sheet, notes, doubts)


def _texts(values: Iterable[str]) -> list[str]:
    return [tidy(str(v)) for v in ([values] if isinstance(values, str) else values)]


def _cut_columns(
    header: list[str] | None, body: list[Line], sheet: Sheet, marks: list[str] | None
) -> dict[str, Column]:
    given = header or [""] * len(body[0].cells)
    names = [cell or f"column{j + 1}" for j, cell in enumerate(given)]
    counts, rows = Counter(names), [row.number for row in body]
    columns = {}
    for j, name in enumerate(names):
        cells = [row.cells[j] for row in body]
        # Margins and stray separators make no column, but "+" and "-" can be classes.
        if any(cell.strip(",;:.|'\" ") for cell in [given[j], *cells]):
            name = name if counts[name] == 1 else f"{name} (column {j + 1})"
            unnamed = bool(header) and not given[j]
            gaps = marks and [mark.removeprefix(f"{name}=") for mark in marks]
            columns[name] = Column(name, cells, rows, gaps, unnamed, j in sheet.labels)
    return columns


def _idle_marks(marks: list[str], columns: dict[str, Column]) -> Iterator[Note]:
    for mark in filter(None, marks):
        texts = {c: mark.removeprefix(f"{name}=") for name, c in columns.items()}
        if not any(spellings(text, c.cells) for c, text in texts.items()):
            yield Note(f"No cell holds {quote(mark)}.", "Check `missing`.", warns=True)


def find_column(wanted: str, names: list[str], option: str) -> str:
    wanted = tidy(wanted)
    matches = [name for name in names if name.casefold() == wanted.casefold()]
    if wanted in matches or len(matches) == 1:
        return wanted if wanted in matches else matches[0]
    problem = "matches several columns:" if matches else "is not among the columns"
    choice = listed(matches or names)
    raise Fault(f"{quote(wanted)} {problem} {choice}.", f"Correct `{option}`.")


def _choose_inputs(columns: list[Column], notes: list[Note]) -> list[Column]:
    reasons = {
        c: "it has no name" if c.unnamed else c.bookkeeping() or c.unusable()
        for c in columns
        if not (c.kept and c.counts)
    }
    inputs = [column for column in columns if not reasons.get(column)]
    # A lone input that runs 1, 2, 3 is what was varied.
    if measured := [c for c in inputs if c.kept or not c.counts_rows()]:
        reasons |= {c: "it counts the rows" for c in inputs if c not in measured}
        inputs = measured
    left_out = [
        f"Left out {quote(c.name)}: {why}." for c, why in reasons.items() if why
    ]
    if not inputs:
        fact = " ".join(["No column is left as an input.", *left_out])
        raise Fault(fact, "Name a column in `keep` to use it." if left_out else "")
    notes.extend(Note(fact, warns=True) for fact in left_out)
    return inputs


def _label_is_first(inputs: list[Column], last: Column) -> bool:
    first, *rest = inputs
    if not first.is_numeric:
        return all(column.is_numeric for column in [*rest, last])
    return first.is_coded() and last.is_numeric and not last.is_coded()


def _convert(
    columns: list[Column], decimal: str | None, separator: str, notes: list[Note]
) -> pd.DataFrame:
    numeric = [
        column for column in columns if column.is_numeric and not column.labelled
    ]
    marks = {column.marks.most_common(1)[0][0] for column in numeric if column.marks}
    usual = next(iter(marks)) if len(marks) == 1 else None
    commas = any(
        "," in number and not (separator == "," and unit.startswith(tuple("$€£¥₹")))
        for column in numeric
        for number, unit in column.numbers.values()
    )
    # Where semicolons separate, commas are often decimal, so 1.234 proves nothing.
    if separator != ";" and not commas:
        usual = usual or "."
    if "," in (decimal or marks):
        notes.append(Note("Read commas as decimal marks."))
    table, faults = {}, []
    for column in columns:
        try:
            if column in numeric:
                table[column.name] = column.to_numbers(decimal, usual, notes)
            else:
                table[column.name] = column.to_categories(notes)
        except Fault as fault:  # go on, so that one run names every faulty column
            faults.append(fault.note)
    if faults:
        facts, advice = zip(*(note[:2] for note in faults), strict=True)
        raise Fault(" ".join(facts), " ".join(dict.fromkeys(advice)))
    return pd.DataFrame(table)


def _drop_rows(
    table: pd.DataFrame, numbers: np.ndarray, notes: list[Note]
) -> pd.DataFrame:
    unwanted = table.iloc[:, -1].isna().to_numpy(copy=True)
    if unwanted.any():
        fact = f"Dropped {name_rows(numbers[unwanted].tolist())}: no target."
        notes.append(Note(fact, warns=True))
    values = table.select_dtypes(float).to_numpy()
    filled = ~np.isnan(values[-1])
    if len(values) > 10 and np.count_nonzero(values[-1, filled]) > 1:
        sums = np.nansum(values[:-1, filled], axis=0)
        if np.allclose(values[-1, filled], sums, rtol=1e-4, atol=0):
            fact = f"Dropped row {numbers[-1]}: it is the sum of the others."
            notes.append(Note(fact, warns=True))
            unwanted[-1] = True
    table = table[~unwanted].copy()
    for name in table.select_dtypes("category"):
        table[name] = table[name].cat.remove_unused_categories()
    return table


def _describe(table: pd.DataFrame) -> Iterator[str]:
    yield f"Rows used: {len(table):,}. Inputs: {table.shape[1] - 1:,}."
    for name, column in table.items():
        if column.dtype == "category":
            # The rarest come first, because a misspelt label is rare.
            counts = sorted((n, label) for label, n in column.value_counts().items())
            labels = [f"{quote(label)} ({n:,})" for n, label in counts]
            yield f"Categories in {quote(name)}: {listed(labels, str, 5)}."
        if n_missing := column.isna().sum():
            yield f"Missing values in {quote(name)}: {n_missing:,}."
