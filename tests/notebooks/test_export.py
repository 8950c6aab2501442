"""The export of the real book."""

import re
from pathlib import Path

import nbformat
import pytest

from notebook_tools.plain import GUARD_TITLE
from svmelm.notebooks import export

BOOK = Path(__file__).parents[2] / "book"


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory):
    paths = export(tmp_path_factory.mktemp("export"))
    return {path: nbformat.read(path, as_version=4) for path in paths}


def cells(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def test_notebooks_are_valid_and_show_no_myst(notebooks):
    myst = r"```\{|\{[a-z:]+\}`|^:\w+:|\$\$ \(|^\(.+\)=$"
    for path, notebook in notebooks.items():
        nbformat.validate(notebook)
        prose = "\n".join(cells(notebook, "markdown"))
        assert re.findall(myst, prose, re.MULTILINE) == [], path.name


def test_links_between_notebooks_lead_somewhere(notebooks):
    links = [
        path.parent / link
        for path, notebook in notebooks.items()
        for text in cells(notebook, "markdown")
        for link in re.findall(r"\]\((?!https?:)([\w./-]+\.(?:ipynb|md|html|py))", text)
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_anchors_name_a_cell_or_a_heading(notebooks):
    anchors = set()
    for path, notebook in notebooks.items():
        for cell in notebook.cells:
            anchors.add((path, f"cell-id={cell.id}"))
            anchors.add((path, cell.source.lstrip("# ").replace(" ", "-")))
    links = {
        ((path.parent / file).resolve(), anchor)
        for path, notebook in notebooks.items()
        for text in cells(notebook, "markdown")
        for file, anchor in re.findall(r"\]\(([\w./-]+\.ipynb)#(.+?)\)", text)
    }
    assert len(links) > 70
    assert links - {(path.resolve(), anchor) for path, anchor in anchors} == set()


def test_no_code_is_lost(notebooks):
    for source in BOOK.glob("*.ipynb"):
        names = (source.stem, f"{source.stem}-solutions")
        exported = {
            code.removeprefix(f"{GUARD_TITLE}\n")
            for path, notebook in notebooks.items()
            if path.stem in names
            for code in cells(notebook, "code")
        }
        assert set(cells(nbformat.read(source, as_version=4), "code")) <= exported
