"""The book's figures as files, for slides."""

import base64
from collections.abc import Sequence
from pathlib import Path

import nbformat

from assignments._course import ROOT
from notebook_tools.run import run_notebook

BOOK = ROOT / "book"


def _export_chapter(path: Path, folder: Path, svg: bool) -> int:
    notebook = nbformat.read(path, as_version=4)
    if svg:
        run_notebook(notebook, folder=BOOK, figure_format="svg")
    files = {}
    for cell in notebook.cells:
        name = cell.metadata.get("mystnb", {}).get("figure", {}).get("name")
        for output in cell.get("outputs", []) if name else []:
            data = output.get("data", {})
            if "image/svg+xml" in data:
                files[f"{name}.svg"] = data["image/svg+xml"].encode()
            elif "image/png" in data:
                files[f"{name}.png"] = base64.b64decode(data["image/png"])
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return len(files)


def export_figures(chapters: Sequence[str], out: Path, *, svg: bool) -> int:
    """Write ``out/CHAPTER/LABEL.png`` or ``.svg``, and return the number of files."""
    known = {path.stem: path for path in sorted(BOOK.glob("*.ipynb"))}
    for chapter in chapters:
        if chapter not in known:
            raise ValueError(f"no chapter {chapter!r}: choose from {', '.join(known)}")
    return sum(
        _export_chapter(known[name], out / name, svg) for name in chapters or known
    )
