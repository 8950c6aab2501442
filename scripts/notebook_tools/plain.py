"""Sorting a page's cells into a plain notebook and a notebook of solutions."""

import copy
import json
from pathlib import Path

from notebook_tools.book import GENERATED_PAGES, Block, Book, Json, Page, labels
from notebook_tools.install import install_cell
from notebook_tools.prose import Prose

# A collapsed cell shows only its first line.
GUARD_TITLE = "# Prints a note if the text no longer holds for your values."


def write_notebooks(book: Book, directory: Path) -> None:
    for name, notebook in plain_notebooks(book).items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
        path.write_text(text, encoding="utf-8", newline="\n")


def plain_notebooks(book: Book) -> dict[str, Json]:
    """Every notebook of the export, by its relative path."""
    notebooks = {}
    for page in book.pages.values():
        if page.name not in GENERATED_PAGES:
            notebooks[f"{page.name}.ipynb"] = _chapter(book, page)
        if any(block.kind == "solution-start" for block in page.blocks):
            notebooks[solutions_path(page.name)] = _solutions(book, page)
    return notebooks


def solutions_path(name: str) -> str:
    return f"solutions/{name}-solutions.ipynb"


def _chapter(book: Book, page: Page) -> Json:
    prose = Prose(book, page.name)
    cells = []
    solving = False
    for block in page.blocks:
        if block.kind == "solution-start":
            solving = True
            anchor = _solution_heading(book, block).replace(" ", "-")
            cells.append(_markdown(f"[Solution]({solutions_path(page.name)}#{anchor})"))
        elif block.kind == "solution-end":
            solving = False
        elif not solving:
            cells += _cells(block, prose)
    if page.chapter:
        cells[0]["source"] = f"# {page.chapter}." + cells[0]["source"].removeprefix("#")
    return _notebook(cells, prose)


def _solutions(book: Book, page: Page) -> Json:
    prose = Prose(book, page.name, in_solutions=True)
    cells = [
        _markdown(
            f"# Solutions: {page.title}\n\nThe solutions use the variables of "
            f"[the chapter](../{page.name}.ipynb), whose code a folded cell runs first."
        )
    ]
    chapter_code: list[str] = []
    solving = False
    for block in page.blocks:
        if block.kind in ("exercise", "solution-start") and chapter_code:
            cells.append(_code("\n\n".join(["%%capture", *chapter_code]), folded=True))
            chapter_code = []
        if block.kind == "solution-start":
            solving = True
            cells.append(_markdown(f"#### {_solution_heading(book, block)}"))
        elif block.kind == "solution-end":
            solving = False
        elif solving or block.kind == "exercise":
            cells += _cells(block, prose)
        elif block.kind == "code":
            chapter_code.append(block.body)
    return _notebook(cells, prose)


def _solution_heading(book: Book, block: Block) -> str:
    if block.argument not in book.targets:
        raise ValueError(f"There is a solution of {block.argument!r}, but no exercise.")
    return f"Solution {book.targets[block.argument].number}"


def _cells(block: Block, prose: Prose) -> list[Json]:
    cells = _convert(block, prose)
    for _, label in labels(block)[:1]:
        cells[0]["id"] = prose.book.targets[label].cell
    return cells


def _convert(block: Block, prose: Prose) -> list[Json]:
    if block.kind != "code":
        return [_markdown(prose.block(block))]
    metadata = block.cell["metadata"]
    tags = metadata.get("tags", [])
    if "remove-cell" in tags:
        return [_code(f"{GUARD_TITLE}\n{block.body}", folded=True)]
    cell = _code(block.body, folded="hide-input" in tags)
    cell["outputs"] = copy.deepcopy(block.cell["outputs"])
    if tags:
        cell["metadata"]["tags"] = tags
    if not block.figure:
        return [cell]
    for output in cell["outputs"]:
        if "image/png" in output.get("data", {}):
            output["metadata"]["image/png"] = metadata["mystnb"].get("image", {})
    caption = prose.text(block.figure["caption"])
    if "explorer" in tags:
        cell["outputs"].append(_until_run("Run the notebook to get the sliders."))
    elif block.body.startswith("playground("):
        cell["outputs"].append(_until_run("Run the notebook to move the points."))
    return [cell, _markdown(f"**{prose.name(block.figure['name'])}.** {caption}")]


def _until_run(hint: str) -> Json:
    """An output, so that running its cell clears it."""
    data = {"text/markdown": f"*{hint}*", "text/plain": hint}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _notebook(cells: list[Json], prose: Prose) -> Json:
    if prose.cited:
        cells.append(_markdown(prose.references()))
    if any(cell["cell_type"] == "code" for cell in cells):
        cells.insert(0, _code(install_cell(prose.book.address), folded=True))
    code_cells = [cell for cell in cells if cell["cell_type"] == "code"]
    for count, cell in enumerate(code_cells, start=1):
        for item in [cell, *cell["outputs"]]:
            if "execution_count" in item:
                item["execution_count"] = count
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return {
        "cells": [{"id": f"cell-{i}"} | cell for i, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _markdown(source: str) -> Json:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, *, folded: bool) -> Json:
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"jupyter": {"source_hidden": True}} if folded else {},
        "outputs": [],
        "source": source,
    }
