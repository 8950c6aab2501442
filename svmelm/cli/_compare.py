"""``svmelm compare``: read a table, compare the machines on it, and keep the results."""

import errno
import os
import tempfile
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from svmelm import datasets
from svmelm.cli._design import choose_groups, choose_order, choose_task, doubt_hours
from svmelm.cli._messages import sentence
from svmelm.datasets.files import Doubts, Options, find_column, read_file

if TYPE_CHECKING:
    from svmelm.study import Comparison

RESULTS, REPORT = OUTPUTS = ("results.csv", "report.html")
MODELS = ("svm", "elm", "ridge-elm", "constant", "linear", "boosting")


class Prepared(NamedTuple):
    X: pd.DataFrame
    y: pd.Series
    task: str | None
    groups: pd.Series | None
    notes: list[str]  # sentences on how it was read
    code: str  # Python that reads the same inputs and target


def run_compare(arguments: Namespace) -> None:
    source, out = Path(arguments.source), arguments.out
    ordered = bool(arguments.ordered or arguments.time)
    if ordered and arguments.groups:
        raise ValueError("A test is on later rows or on new --groups; choose one.")
    _check_out(out, source, arguments.overwrite)
    given = {name: getattr(arguments, name) for name in Options._fields}
    options = {name: value for name, value in given.items() if value is not None}
    read = _read_file if source.is_file() else _read_bundled
    X, y, task, groups, notes, code = read(arguments, options)
    if groups is not None:
        notes.append(
            f"{groups.name!r} is no input: its {groups.nunique():,} groups are kept whole."
        )
    if ordered:
        order = repr(arguments.time) if arguments.time else "the table, oldest first"
        notes.append(
            f"The test rows follow the training rows, in the order of {order}."
        )
    if arguments.components:
        notes.append(
            "The SVM is approximate: its kernel matrix has rank "
            f"{arguments.components:,} or less."
        )
    print(*notes, sep="\n", flush=True)

    from svmelm.cli._advice import advise
    from svmelm.cli._report import render_report
    from svmelm.study import compare

    comparison = compare(
        X,
        y,
        sizes=arguments.sizes,
        n_repeats=arguments.repeats,
        models=MODELS,
        task=task,
        groups=groups,
        ordered=ordered,
        balanced=arguments.balanced,
        margin=arguments.margin,
        n_components=arguments.components,
        n_jobs=arguments.jobs or -1,
        rng=arguments.seed,
        progress=True,
    )

    def render() -> str:  # run after the save, so that no fault here loses the results
        return render_report(
            comparison,
            y,
            source=source.name,
            notes=notes,
            seed=arguments.seed,
            reading=code,
        )

    _keep(comparison, render, out, arguments.overwrite)
    print(f"\n{comparison}\n\n{advise(comparison, y, arguments.seed)}")
    print(f"\nWrote {out / RESULTS} and {out / REPORT}")


def _check_out(out: Path, source: Path, overwrite: bool) -> None:
    """Find before the long wait what would stop the results from being written."""
    nearest = next(path for path in [out, *out.absolute().parents] if path.exists())
    if not nearest.is_dir():
        raise ValueError(f"--out must be a folder, but {str(nearest)!r} is a file.")
    for name in OUTPUTS:
        if (out / name).is_dir():
            raise ValueError(f"{str(out / name)!r} is a folder; choose another --out.")
        if (out / name).resolve() == source.resolve():
            raise ValueError(f"{name} would replace the input; choose another --out.")
    if not overwrite and (held := _held(out)):
        raise ValueError(
            f"{str(out)!r} already holds {held}; choose another --out, or add --overwrite."
        )
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ValueError(
            f"Cannot write in {str(nearest)!r} ({error.strerror}); choose another --out."
        ) from None


def _held(out: Path) -> str:
    return " and ".join(name for name in OUTPUTS if os.path.lexists(out / name))


def _read_file(arguments: Namespace, options: dict[str, Any]) -> Prepared:
    reading = read_file(Path(arguments.source), Options(**options))
    task = arguments.task or choose_task(reading)
    by_rows = arguments.no_groups or arguments.ordered or arguments.time
    groups = None if by_rows else choose_groups(reading, arguments.groups)
    rows = choose_order(reading, arguments)
    if not arguments.long:
        doubt_hours(reading, task, arguments)
    if reading.doubts:
        raise Doubts(reading.doubts)
    X = reading.table.loc[rows]
    y = X.pop(reading.targets[0])
    keywords = options | {"target": y.name}
    if grouped := keywords.pop("groups", None):
        keywords["drop"] = [*keywords.get("drop", []), grouped]
    listed = "".join(f", {name}={value!r}" for name, value in keywords.items())
    code = f"X, y = datasets.read_table({arguments.source!r}{listed})"
    notes = [sentence(note) for note in reading.notes]
    return Prepared(X, y, task, None if groups is None else groups[rows], notes, code)


def _read_bundled(arguments: Namespace, options: dict[str, Any]) -> Prepared:
    source = arguments.source
    if source not in datasets.NAMES:
        names = ", ".join(datasets.NAMES)
        raise ValueError(f"{source!r} is neither a file nor a bundled table ({names}).")
    X, y = datasets.load(source, encode=False)
    plain = options.keys() <= {"target", "groups"} and not arguments.time
    if not plain or (arguments.target or y.name).lower() != y.name.lower():
        raise ValueError(
            f"The target of {source} is {y.name!r}, and the options for reading a file "
            "do not apply to it."
        )
    groups, code = None, f"X, y = datasets.load({source!r}, encode=False)"
    if arguments.groups:
        groups = X.pop(find_column(arguments.groups, [*X], "groups"))
        code += f"\nX = X.drop(columns={[groups.name]!r})"
    note = f"The bundled table {source}: {len(X):,} rows, target {y.name!r}."
    return Prepared(X, y, arguments.task, groups, [note], code)


def _keep(
    comparison: "Comparison", render: Callable[[], str], out: Path, overwrite: bool
) -> None:
    """Move both outputs in once both are made. If that fails, say where the results are."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        new = Path(tempfile.mkdtemp(prefix="new-results-", dir=out))
        comparison.save(new / RESULTS)
    except OSError as error:  # the disk filled up, or the folder went, during the run
        spare = Path(tempfile.mkdtemp(prefix="svmelm-"), RESULTS)
        comparison.save(spare)
        raise OSError(
            f"Cannot write in {str(out)!r} ({error.strerror or error}). The results are in "
            f"{str(spare)!r}."
        ) from None
    step = f"make {REPORT}"
    try:
        (new / REPORT).write_text(render(), encoding="utf-8", errors="replace")
        if not overwrite and (held := _held(out)):
            step = f"replace {held}"
            raise FileExistsError(
                errno.EEXIST, "written by another program during the run"
            )
        for name in OUTPUTS:
            step = f"replace {str(out / name)!r}, which another program may have open"
            (new / name).replace(out / name)
    except (Exception, KeyboardInterrupt) as error:
        reason = getattr(error, "strerror", None) or repr(error)
        kept = [new / name if (new / name).exists() else out / name for name in OUTPUTS]
        made = kept if (new / REPORT).exists() else kept[:1]
        places = " and ".join(repr(str(path)) for path in made)
        raise OSError(
            f"Cannot {step} ({reason}). This run is kept in {places}."
        ) from None
    with suppress(OSError):
        new.rmdir()
