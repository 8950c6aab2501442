"""A notebook as students' tools save it, which is often not as nbformat wants it."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import nbformat
from nbgrader.utils import compute_checksum

from assignments._download import printable

IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
LONGEST_OUTPUT = 4000


class Output(NamedTuple):
    kind: str  # "text", "error", or an image's media type
    content: str  # an image is in base 64


@dataclass
class Cell:
    kind: str
    source: str
    names: list[str] = field(default_factory=list)  # each place where an id is kept
    as_released: bool = False  # by its checksum, so also in an earlier edition
    outputs: list[Output] = field(default_factory=list)
    attachments: dict[str, Output] = field(default_factory=dict)


def _joined(lines: str | list[str] | None) -> str:
    return printable("".join(lines or "")).replace("\r\n", "\n")


def _shown(bundle: dict[str, Any]) -> Output:
    for kind in IMAGE_TYPES:
        if kind in bundle:
            return Output(kind, _joined(bundle[kind]))
    text = _joined(bundle.get("text/markdown") or bundle.get("text/plain"))
    if len(text) > LONGEST_OUTPUT:
        half = LONGEST_OUTPUT // 2
        text = f"{text[:half]}\n[...]\n{text[-half:]}"
    return Output("text", COLOUR_CODE.sub("", text))


def read_output(output: dict[str, Any]) -> Output:
    if "ename" in output:
        message = f"{output['ename']}: {output.get('evalue')}"
        return _shown({"text/plain": message})._replace(kind="error")
    return _shown(output.get("data") or {"text/plain": output.get("text")})


def _is_as_released(cell: dict[str, Any], source: str) -> bool:
    try:
        node = nbformat.from_dict(cell | {"source": source})
        return node.metadata.nbgrader.checksum == compute_checksum(node)
    except (AttributeError, KeyError, TypeError, ValueError):
        return False


def _read_cell(cell: dict[str, Any]) -> Cell:
    metadata, source = cell.get("metadata") or {}, _joined(cell["source"])
    grading = metadata.get("nbgrader") or {}
    names = [grading.get("grade_id"), cell.get("id"), metadata.get("id")]
    return Cell(
        str(cell["cell_type"]),
        source,
        [str(name) for name in names if name],
        _is_as_released(cell, source),
        [read_output(output) for output in cell.get("outputs") or []],
        {name: _shown(each) for name, each in (cell.get("attachments") or {}).items()},
    )


def read_cells(content: bytes) -> list[Cell] | None:
    """Return None for anything that is not a notebook."""
    try:
        return [_read_cell(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
