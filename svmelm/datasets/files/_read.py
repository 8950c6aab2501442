"""Read a user's table, and keep an account of every decision."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from svmelm._checks import warn
from svmelm.datasets.files._cells import tidy
from svmelm.datasets.files._columns import Column
from svmelm.datasets.files._formats import read_sheet
from svmelm.datasets.files._layout import find_table
from svmelm.datasets.files._notes import Fault, Note, listed, name_rows, quote
from svmelm.datasets.files._sheet import Line, Options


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
    units, totals and rows without a target are dropped. Identifiers and dates are left
    out. The limits are 100 MB, 1,000,000 rows, 2,000 columns and 10,000,000 cells.

    Parameters
    ----------
    path : str or path
    target : str, optional
        The column to predict; by default the last. Here and below, names match in any
        letter case. Without a header the names are ``column1``, ``column2``, ...
    drop : list of str
        Columns to leave out.
    keep : list of str
        Columns to use although they look like identifiers or dates.
    categorical : list of str
        Columns to read as labels, even if they hold numbers.
    missing : list of str, optional
        What marks a missing value besides an empty cell. Replaces the usual marks,
        such as ``?``, ``NA`` and ``NaN``.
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
        If the file is faulty or ambiguous. The message names the row or the option.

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
    X, y, notes = read_with_notes(Path(path), options)
    X.attrs["notes"] = [str(note) for note in notes]
    if alarms := [str(note) for note in notes if note.warns]:
        warn(" ".join(alarms))
    return X, y


def read_with_notes(
    path: Path, options: Options
) -> tuple[pd.DataFrame, pd.Series, list[Note]]:
    if options.decimal not in (None, ".", ","):
        raise ValueError(f"`decimal` must be '.' or ',', got {options.decimal!r}.")
    if not isinstance(options.target, str | None):
        raise ValueError(f"`target` must be a column's name, got {options.target!r}.")
    sheet = read_sheet(path, options)
    notes = [Note(f"Read {sheet.kind}.")]
    wanted = options.target and tidy(options.target)
    header, body = find_table(sheet, options.header, wanted, notes)
    columns = _cut_columns(header, body, sheet.labels, options.missing)

    def named(option: str) -> list[Column]:
        names = _texts(getattr(options, option) or ())
        return [columns[find_column(name, list(columns), option)] for name in names]

    for column in named("categorical") + named("groups"):
        column.labelled = column.kept = True
    for column in named("keep"):
        column.kept = True
    target, dropped = _choose_target(columns, wanted, notes), named("drop")
    if target in dropped:
        raise Fault(f"{quote(target.name)} is the target.", "It cannot be in `drop`.")
    notes.extend(Note(f"Ignored {quote(c.name)}, as asked.") for c in dropped)
    others = [column for column in columns.values() if column not in [target, *dropped]]
    inputs = _choose_inputs(others, not header and len(columns) > 2, notes)
    if not header and not wanted and _label_is_first(inputs, target):
        fact = f"{quote(inputs[0].name)} looks more like a label than the last column."
        notes.append(Note(fact, "If it is one, name it as `target`."))

    decimal = "." if sheet.names else options.decimal
    # Where semicolons separate, commas are often decimal, so 1.234 proves nothing.
    table = _convert([*inputs, target], decimal, sheet.separator != ";", notes)
    table = _drop_rows(table, np.array(target.rows), notes)
    notes.extend(map(Note, _describe(table)))
    return table, table.pop(target.name), notes


def _texts(values: Iterable[str]) -> list[str]:
    return [tidy(str(v)) for v in ([values] if isinstance(values, str) else values)]


def _cut_columns(
    header: list[str] | None,
    body: list[Line],
    labels: Collection[int],
    missing: Iterable[str] | None,
) -> dict[str, Column]:
    given = header or [""] * len(body[0].cells)
    names = [cell or f"column{j + 1}" for j, cell in enumerate(given)]
    counts, rows = Counter(names), [row.number for row in body]
    gaps = None if missing is None else _texts(missing)
    columns = {}
    for j, name in enumerate(names):
        cells = [row.cells[j] for row in body]
        if given[j] or any(
            cells
        ):  # the rest are margins, and separators at the rows' ends
            name = name if counts[name] == 1 else f"{name} (column {j + 1})"
            unnamed = bool(header) and not given[j]
            columns[name] = Column(name, cells, rows, gaps, unnamed, j in labels)
    return columns


def find_column(wanted: str, names: list[str], option: str) -> str:
    wanted = tidy(wanted)
    matches = [name for name in names if name.casefold() == wanted.casefold()]
    if wanted in matches or len(matches) == 1:
        return wanted if wanted in matches else matches[0]
    problem = "matches several columns:" if matches else "is not among the columns"
    choice = listed(matches or names)
    raise Fault(f"{quote(wanted)} {problem} {choice}.", f"Correct `{option}`.")


def _choose_target(
    columns: dict[str, Column], wanted: str | None, notes: list[Note]
) -> Column:
    if wanted is None:
        *_, target = (
            c
            for c in columns.values()
            if not c.unnamed or 2 * c.counts.total() >= len(c.cells)
        )
        remarks = re.fullmatch(r"(?i)(remark|comment|note)s?", target.name)
        if target.bookkeeping() or (remarks and not target.is_numeric):
            fact = f"The last column, {quote(target.name)}, seems to be no measurement."
            raise Fault(fact, "Name the `target`, even if it is this one.")
        notes.append(Note(f"The target is the last column, {quote(target.name)}."))
    else:
        target = columns[find_column(wanted, list(columns), "target")]
        notes.append(Note(f"The target is {quote(target.name)}."))
    if (reason := target.unusable()) and not (target.kept and target.counts):
        fact = f"Cannot predict {quote(target.name)}: {reason}."
        raise Fault(fact, "Name another `target`.")
    return target


def _choose_inputs(
    columns: list[Column], headless: bool, notes: list[Note]
) -> list[Column]:
    inputs, left_out = [], []
    for column in columns:
        reason = "it has no name" if column.unnamed else column.bookkeeping()
        from_start = column.cells[0] in ("0", "1")  # a run from 1990 may be years
        if headless and from_start and column.counts_rows():
            reason = "it numbers the rows"
        if (reason := reason or column.unusable()) and not (
            column.kept and column.counts
        ):
            left_out.append(f"Left out {quote(column.name)}: {reason}.")
        else:
            inputs.append(column)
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
    columns: list[Column], decimal: str | None, trust_points: bool, notes: list[Note]
) -> pd.DataFrame:
    numeric = [
        column for column in columns if column.is_numeric and not column.labelled
    ]
    marks = {column.marks.most_common(1)[0][0] for column in numeric if column.marks}
    usual = next(iter(marks)) if len(marks) == 1 else None
    commas = any("," in number for c in numeric for number, _ in c.numbers.values())
    if trust_points and not commas:
        usual = "."
    if "," in (decimal or marks):
        notes.append(Note("Read commas as decimal marks."))
    table, faults = {}, []
    for column in columns:
        try:
            if column is not columns[-1] and not column.kept:
                column.check_as_input(notes)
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
    table = table[~unwanted].reset_index(drop=True)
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
