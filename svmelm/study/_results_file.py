"""The stored form of a comparison: one plain CSV file, a row per model, size and repeat.

Format 1 is the results table followed by the columns `task`, `margin`, `versions` and
`format`. Every later release must still open it.
"""

import csv
import io
import platform
import re
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from svmelm import __version__
from svmelm.study._table import Task

RESULTS_FORMAT = 1

# What each column may hold. A spreadsheet can give a whole number decimal places.
_REQUIRED = {
    "model": ".+",
    "n_train": "NUMBER",
    "repeat": "NUMBER",
    "test_error": "(NUMBER)?",
    "task": "regression|classification",
    "margin": "NUMBER",
    "format": rf"{RESULTS_FORMAT}([.,]0+)?",
}
_TIMES = {f"{step}_seconds": "(NUMBER)?" for step in ("tune", "fit", "predict")}
# A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.
_LIKE_A_FORMULA = r"^(?=[=+\-@\t\r'])"


def software_versions() -> str:
    packages = ("numpy", "scipy", "scikit-learn")
    # Not version("svmelm"): a checkout's metadata can be out of date.
    own = f"python {platform.python_version()}; svmelm {__version__}"
    return "; ".join([own, *(f"{p} {version(p)}" for p in packages)])


def write(path: Path, results: pd.DataFrame, task: Task, margin: float) -> None:
    table = _substitute(results, _LIKE_A_FORMULA, "'")
    replace_csv(path, table.assign(task=task, margin=margin, format=RESULTS_FORMAT))


def replace_csv(path: Path, table: pd.DataFrame) -> None:
    # Replacing is atomic, so an interruption leaves the old file whole.
    unfinished = path.with_name(path.name + ".part")
    table.to_csv(unfinished, index=False, encoding="utf-8", lineterminator="\n")
    try:
        unfinished.replace(path)
    except OSError as error:
        raise type(error)(
            f"cannot replace {str(path)!r} ({error.strerror}); is it open in another "
            f"program? The new table is in {str(unfinished)!r}"
        ) from None


def read(path: Path) -> tuple[pd.DataFrame, Task, float]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise ValueError(
            f'{path.name} is not UTF-8 text; save it as "CSV UTF-8"'
        ) from None
    # A spreadsheet may have saved it again, with semicolons and decimal commas.
    separator = max(",;\t", key=text.partition("\n")[0].count)
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=separator)) or [[]]
    except csv.Error as error:
        raise ValueError(f"{path.name} is not a table ({error})") from None
    first = _check_rows(rows, path.name)
    table = pd.read_csv(
        io.StringIO(text),
        sep=separator,
        decimal="," if "," in first["margin"] else ".",
        skiprows=[i for i, row in enumerate(rows) if not any(row)],
        dtype={"model": str, "on_edge": str, "settings": str},
        keep_default_na=False,
        na_values=[""],
    )
    results = _substitute(table.drop(columns=["task", "margin", "format"]), "^'", "")
    return results, table["task"].iloc[0], float(table["margin"].iloc[0])


def _check_rows(rows: list[list[str]], file: str) -> dict[str, str]:
    """Refuse what is no table of results, naming the row. Returns the first result."""
    names = rows[0]
    body = {number: row for number, row in enumerate(rows[1:], start=2) if any(row)}
    first = dict(zip(names, next(iter(body.values()), []), strict=False))
    if first.get("format", "").isdecimal() and int(first["format"]) > RESULTS_FORMAT:
        raise ValueError(
            f"{file} has format {first['format']}, but this svmelm reads format "
            f"{RESULTS_FORMAT}; upgrade svmelm"
        )
    if missing := [name for name in _REQUIRED if name not in names]:
        raise ValueError(
            f"{file} is not a table of svmelm results: its first row has no column "
            f"{missing[0]!r}"
        )
    if not body:
        raise ValueError(f"{file} holds no results")

    mark = "," if "," in first.get("margin", "") else "[.]"
    number = rf"-?(\d+({mark}\d*)?([eE][-+]?\d+)?|inf)"
    patterns = {
        name: re.compile(pattern.replace("NUMBER", number), re.DOTALL)
        for name, pattern in (_REQUIRED | _TIMES).items()
    }
    for row_number, row in body.items():
        place = f"{file}, row {row_number},"
        cells = dict(zip(names, row, strict=False))
        if len(row) > len(names) or not cells.get("format"):
            raise ValueError(
                f"{place} is not a whole row of results; if it is a remark or was cut "
                "short, delete it"
            )
        for name, pattern in patterns.items():
            if not pattern.fullmatch(cells.get(name, "")):
                raise ValueError(
                    f"{place} cannot have {cells.get(name, '')!r} as its {name}; "
                    "correct or delete the row"
                )
    return first


def _substitute(table: pd.DataFrame, pattern: str, text: str) -> pd.DataFrame:
    """Change the text cells only. `DataFrame.replace` would also change columns' types."""
    table = table.copy()
    for name, column in table.select_dtypes(exclude=["number", "bool"]).items():
        cells = [re.sub(pattern, text, c) if isinstance(c, str) else c for c in column]
        kind = object if column.dtype == "category" else column.dtype
        table[name] = pd.Series(cells, index=table.index, dtype=kind)
    return table
