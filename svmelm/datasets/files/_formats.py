"""The table of formats: from a file to numbered rows of cells."""

import bz2
import gzip
import io
import lzma
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from svmelm.datasets.files._cells import is_value, tidy
from svmelm.datasets.files._delimited import read_delimited
from svmelm.datasets.files._notes import Fault, listed, quote
from svmelm.datasets.files._sheet import LIMITS, Options, Sheet, check_limits, collect

# What accompanies a table in an archive.
PAPERWORK = re.compile(
    r"(.*/)?(\..*|index|(readme|licen[cs]e)[^/]*)|.*(/|\.(names|info|md|pdf|docx?))",
    re.I,
)


def read_sheet(path: Path, options: Options) -> Sheet:
    if not path.is_file():
        problem = "is not a file" if path.exists() else "does not exist"
        raise Fault(f"{str(path)!r} {problem}.")
    data, suffix = _unpack(path)
    if suffix in BINARY_FORMATS:
        return BINARY_FORMATS[suffix](data, options)
    if options.sheet is not None:
        raise Fault("The file is no .xlsx workbook.", "Leave out `sheet`.")
    text = _decode(data, suffix, options.encoding)
    reader = next(reader for fits, reader in TEXT_FORMATS if fits(text[:200_000]))
    return reader(text, options)


def _unpack(path: Path) -> tuple[bytes, str]:
    """The table's bytes, and the suffix of its own name."""
    packing = path.suffix.lower()
    check_limits(MB=path.stat().st_size / 1e6)
    if packing not in PACKINGS:
        return path.read_bytes(), packing
    with path.open("rb") as packed:
        try:
            file = PACKINGS[packing](packed)
            data = file.read(LIMITS["MB"] * 10**6 + 1)
        except (OSError, EOFError, RuntimeError, *UNPACKING_ERRORS) as error:
            raise Fault(f"Cannot unpack the {packing} file: {error}.") from None
    check_limits(MB=len(data) / 1e6)
    return data, Path(file.name if packing == ".zip" else path.stem).suffix.lower()


def _open_only_table(packed: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(packed)
    names = [name for name in archive.namelist() if not PAPERWORK.fullmatch(name)]
    if len(names) != 1:
        held = listed(names) or "no table"
        raise Fault(f"The archive holds {held}.", "Unpack it, and name one table.")
    return archive.open(names[0])


def _decode(data: bytes, suffix: str, encoding: str) -> str:
    try:
        text = (
            io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
        )
    except LookupError:
        raise Fault(f"{encoding!r} is unknown.", "Name another `encoding`.") from None
    except UnicodeError:
        text = None
    binary = b"\0" in data if text is None else "\0" in text
    if suffix in MARKUP or (binary and suffix not in PLAIN_TEXT):
        raise Fault(f"Cannot read {suffix} files.", "Save the table as CSV or .xlsx.")
    if binary or text is None:
        raise Fault(
            "The file holds NUL bytes, so it is binary, damaged or in UTF-16."
            if binary
            else f"The file is not {encoding.removesuffix('-sig')} text.",
            'Save it as "CSV UTF-8", or name its `encoding`, such as cp1252 or utf-16.',
        )
    check_limits(rows=text.count("\n") - 1)
    return text


def _read_arff(text: str, options: Options) -> Sheet:
    import arff

    # The library knows neither dates nor KEEL's ranges, and would truncate an integer.
    attribute = r"(?im)^(@attribute\s+(?:'.*?'|\".*?\"|[^\s'\"]+)\s+)"
    text = re.sub(attribute + r"date\b.*", r"\1string", text)
    text = re.sub(attribute + r"(real|integer)\b.*", r"\1real", text)
    lines = _data_lines(text, "%@")
    check_limits(cells=len(lines) * len(re.findall(attribute, text)))
    try:
        content = arff.load(io.StringIO(text))
    except arff.ArffException as error:  # its own formatting fails on a "%" in the file
        fault = error.message.replace("%d", str(error.line))
        raise Fault(f"The ARFF file is faulty. {fault}") from None
    names, kinds = zip(*content["attributes"], strict=True)
    labels = [j for j, kind in enumerate(kinds) if isinstance(kind, list)]
    rows = collect(zip(lines, content["data"], strict=False))
    return Sheet(rows, "an ARFF file", names=[*map(tidy, names)], labels=labels)


def _is_libsvm(text: str) -> bool:
    line = r"[-+.,\deE]+(?:[ \t]+(?:\d+|qid):\S+)*[ \t]*(?:#.*)?\n+"
    top = re.match(rf"(?:#.*\n|\s)*((?:{line})*)", text + "\n")
    assert top is not None
    return any(
        ":" in pair and not is_value(pair) for pair in top[1].split()
    )  # or 10:30


def _read_libsvm(text: str, options: Options) -> Sheet:
    from sklearn.datasets import load_svmlight_file

    try:
        X, y = load_svmlight_file(io.BytesIO(text.encode()))
    except (ValueError, OverflowError) as error:
        raise Fault(f"The LIBSVM file is faulty ({error}).") from None
    check_limits(columns=X.shape[1], cells=X.shape[0] * X.shape[1])
    values = ([*x.tolist(), label] for x, label in zip(X.toarray(), y, strict=True))
    names = [*(f"feature{j + 1}" for j in range(X.shape[1])), "label"]
    rows = collect(zip(_data_lines(text, "#"), values, strict=False))
    return Sheet(rows, "LIBSVM's index:value format, with 0 where absent", names=names)


def _data_lines(text: str, marks: str) -> list[int]:
    """The numbers of the lines that are not blank and start with none of `marks`."""
    lines = enumerate(text.split("\n"), start=1)
    return [number for number, line in lines if line.lstrip()[:1] not in marks]


def _read_workbook(data: bytes, options: Options) -> Sheet:
    import openpyxl

    def trimmed(values: tuple[object, ...]) -> tuple[object, ...]:
        # Formatting can reach far beyond the table.
        return values[
            : max((j + 1 for j, v in enumerate(values) if v is not None), default=0)
        ]

    sheets = {}
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        check_limits(MB=sum(m.file_size for m in members) / 5e6)  # XML is wordy
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # styles, not values
            book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True
            )
            for page in book.worksheets:
                if page.title.casefold() == (options.sheet or page.title).casefold():
                    page.reset_dimensions()  # some programs store a wrong extent
                    values = enumerate(map(trimmed, page.values), start=1)
                    sheets[page.title] = collect(values, options.decimal or ".")
    except (KeyError, SyntaxError, TypeError, *UNPACKING_ERRORS):
        raise Fault(
            "The file is not a readable workbook. It may be damaged, locked by a "
            "password, or text with the wrong extension."
        ) from None
    tables = [
        name
        for name, rows in sheets.items()
        if sum(sum(map(bool, row.cells)) > 1 for row in rows[:100]) > 2
    ]
    if len(tables) > 1 or not sheets:
        choice = listed(tables or book.sheetnames)
        raise Fault(f"The workbook holds {choice}.", "Name one of these as `sheet`.")
    name = tables[0] if tables else max(sheets, key=lambda name: len(sheets[name]))
    width = max((len(row.cells) for row in sheets[name]), default=0)
    check_limits(cells=width * len(sheets[name]))
    for row in sheets[name]:
        row.cells.extend([""] * (width - len(row.cells)))
    return Sheet(sheets[name], f"the sheet {quote(name)}")


PACKINGS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_only_table,
}
UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError)
BINARY_FORMATS = {".xlsx": _read_workbook, ".xlsm": _read_workbook}
# These are known by their content, since they go by any suffix or none.
TEXT_FORMATS: list[tuple[Callable[[str], object], Callable[[str, Options], Sheet]]] = [
    (re.compile(r"(?im)^@attribute\s").search, _read_arff),
    (_is_libsvm, _read_libsvm),
    (lambda text: True, read_delimited),
]
PLAIN_TEXT = {"", ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".prn", ".arff"}
MARKUP = {".json", ".jsonl", ".xml", ".html", ".htm", ".pdf", ".rtf", ".ipynb", ".xls"}
