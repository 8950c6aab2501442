"""Reading the tables that the book's long runs stored."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd


def read_stored(path: Path, version: int, required: Sequence[str] = ()) -> pd.DataFrame:
    """Read a table of this format version, or say in one line why it is not whole."""
    text = dict.fromkeys(
        ["settings", "on_edge", "svmelm_version", "numpy_version"], str
    )
    try:
        table = pd.read_csv(path, encoding="utf-8-sig", dtype=text)
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {str(error).strip()}") from None
    if missing := [name for name in (*required, "format") if name not in table]:
        raise ValueError(f"{path} is another kind of table: it lacks {missing}.")
    cut = table[[*required, "format", table.columns[-1]]].isna().any(axis=1)
    if cut.any():
        raise ValueError(
            f"{path} is damaged: line {cut.idxmax() + 2} lacks values. Delete that line."
        )
    if (table["format"] != version).any():
        raise ValueError(f"{path} is not in format {version}, which this svmelm reads.")
    return table
