"""The export of a small book whose right answer is written out by hand."""

import importlib
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from notebook_tools.book import read_book
from notebook_tools.install import install_cell, site_address, wheel_name
from notebook_tools.plain import write_notebooks
from notebook_tools.run import run_notebook
from svmelm import __version__

TOC = """
root: book/index
parts:
  - {numbered: true, chapters: [{file: book/first}]}
  - {numbered: true, chapters: [{file: book/second}]}
  - {chapters: [{file: book/api}]}
"""
BIBLIOGRAPHY = r"""
@book{one, author={Sch{\"o}n, A. and de Vries, B.}, title={Uno}, publisher={P}, year=1990}
@book{two, author={Ash, C. and Birch, D. and Cole, E.}, title={Due}, publisher={P}, year=1991}
@book{unused, author={Dunn, F.}, title={Tre}, publisher={P}, year=1992}
"""
THEORY = """# Second steps

$$
u = 0
$$

$$
a = b
$$ (eq-one)

```{prf:theorem} Order
:label: thm-order
By {eq}`eq-one`,

$$
b = a
$$ (eq-two)
```
```{prf:proof}
Swap the sides.
```
```{admonition} Self-check: is $a = b$?
:class: dropdown self-check
Yes.
```
```{admonition} Answers
:class: dropdown
1. It grows.
```
```python
text = "{eq}`eq-one`"
```
"""
GUARD = "import svmelm.display as d\nd.expect(size < 5, 'the size is small')"
EXERCISE = """```{exercise} Double (keyboard)
:label: ex-double
Double it.
```
```{solution-start} ex-double
:class: dropdown
```
Multiply, as in {doc}`first`."""


@pytest.fixture
def exported(tmp_path):
    def export_with(text="", address=""):
        figure = new_code_cell(
            "size = 21\nprint('from the chapter')",
            outputs=[new_output("display_data", {"image/png": "AAAA"})],
            metadata={
                "tags": ["hide-input"],
                "mystnb": {
                    "image": {"alt": "A dot"},
                    "figure": {"name": "fig-dot", "caption": "See {eq}`eq-two`."},
                },
            },
        )
        cells = [
            new_markdown_cell(THEORY),
            figure,
            new_code_cell(GUARD, metadata={"tags": ["remove-cell"]}),
            new_markdown_cell(EXERCISE),
            new_code_cell("print(2 * size)"),
            new_markdown_cell("```{solution-end}\n```\n\nThe end."),
        ]
        files = {
            "book/_toc.yml": TOC,
            "book/_config.yml": f"repository: {{url: '{address}'}}",
            "book/references.bib": BIBLIOGRAPHY,
            "book/api.md": "# The package",
            "book/index.md": "# Front",
            "book/first.md": f"# First steps\n\n{text}",
            "book/second.ipynb": nbformat.writes(new_notebook(cells=cells)),
        }
        (tmp_path / "book").mkdir(exist_ok=True)
        for name, content in files.items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        write_notebooks(read_book(tmp_path), tmp_path / "out")
        paths = tmp_path.glob("out/**/*.ipynb")
        return {path.stem: nbformat.read(path, 4) for path in paths}

    return export_with


def sources(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells)


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("{eq}`eq-two`", "[(2.2)](second.ipynb#cell-id=thm-order)"),
        ("{prf:ref}`thm-order`", "[Theorem 2.1](second.ipynb#cell-id=thm-order)"),
        ("{numref}`fig-dot`", "[Figure 2.1](second.ipynb#cell-id=fig-dot)"),
        ("{ref}`ex-double`", "[Exercise 2.1](second.ipynb#cell-id=ex-double)"),
        ("{doc}`second`", "[Second steps](second.ipynb)"),
        ("{doc}`the next\none <second>`", "[the next one](second.ipynb)"),
        ("{doc}`api`", "The package (on the book's site)"),
        ("[`f`](../svmelm/a/_b.py#f)", "`f` (in `svmelm.a._b`)"),
        ("[the\nfit](../svmelm/a.py#A.fit)", "the\nfit (`A.fit` in `svmelm.a`)"),
        ("[solvers](../svmelm/a/__init__.py)", "solvers (in `svmelm.a`)"),
        ("{cite:t}`one`", "Schön and de Vries (1990)"),
        ("{cite:p}`one, two`", "(Schön and de Vries, 1990; Ash et al., 1991)"),
        (r"$\hat{y}$ and `{a}`", r"$\hat{y}$ and `{a}`"),
    ],
)
def test_roles_are_resolved(exported, myst, plain):
    assert exported(myst)["first"].cells[0].source == f"# 1. First steps\n\n{plain}"


def test_directives_become_markdown(exported):
    text = sources(exported()["second"])
    for expected in [
        "$$\nu = 0\n$$\n\n$$\na = b \\tag{2.1}\n$$",
        "**Theorem 2.1: Order**\n\nBy (2.1),\n\n$$\nb = a \\tag{2.2}\n$$",
        "*Proof.* Swap the sides.",
        "Self-check: is $a = b$?\n\n<details><summary>Answer</summary>\n\nYes.",
        "<details><summary>Answers</summary>\n\n1. It grows.\n\n</details>",
        '```python\ntext = "{eq}`eq-one`"\n```',
        "**Figure 2.1.** See (2.2).",
        "### Exercise 2.1: Double (keyboard)\n\nDouble it.",
        "The end.",
    ]:
        assert expected in text


def test_a_guard_is_collapsed_and_still_gives_its_note(exported):
    notebook = exported()["second"]
    run_notebook(notebook, environment={"SVMELM_STRICT": ""})
    [guard] = [cell for cell in notebook.cells if GUARD in cell.source]
    assert guard.metadata == {"jupyter": {"source_hidden": True}}
    assert "size is small. With your values that no longer" in guard.outputs[0].text


def test_a_figure_keeps_its_picture_and_alt_text(exported):
    [cell] = [cell for cell in exported()["second"].cells if cell.get("outputs")]
    assert cell.outputs[0].data == {"image/png": "AAAA"}
    assert cell.outputs[0].metadata == {"image/png": {"alt": "A dot"}}
    assert cell.metadata.jupyter.source_hidden


def test_a_notebook_lists_only_what_it_cites(exported):
    references = exported("{cite:t}`one`")["first"].cells[-1].source.split()
    assert (
        " ".join(references)
        == "## References - A. Schön and B. de Vries. Uno. P, 1990."
    )


def test_solutions_are_apart_and_run_without_repeating_the_chapter(exported):
    notebooks = exported()
    assert "Multiply" not in sources(notebooks["second"])
    assert "2 * size" not in sources(notebooks["second"])
    solutions = notebooks["second-solutions"]
    assert "Multiply, as in [First steps](../first.ipynb)." in sources(solutions)
    run_notebook(solutions, environment={"SVMELM_STRICT": ""})
    outputs = [output for cell in solutions.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs] == ["42\n"]


def test_a_solution_link_names_the_heading_of_its_solution(exported):
    notebooks = exported()
    link = "[Solution](solutions/second-solutions.ipynb#Solution-2.1)"
    assert link in sources(notebooks["second"])
    assert "#### Solution 2.1\n\nMultiply" in sources(notebooks["second-solutions"])


def test_with_an_address_the_api_page_is_a_link_to_the_site(exported):
    first = exported("{doc}`api`", address="https://github.com/OWNER/NAME")["first"]
    assert "[The package](https://owner.github.io/NAME/book/api.html)" in sources(first)


@pytest.mark.parametrize(
    ("repository", "site"),
    [
        ("https://github.com/OWNER/NAME.git", "https://owner.github.io/NAME"),
        ("https://github.com/OWNER/NAME/", "https://owner.github.io/NAME"),
        ("https://github.com/OWNER/OWNER.github.io", "https://owner.github.io"),
    ],
)
def test_the_site_is_where_github_pages_puts_it(repository, site):
    assert site_address(repository) == site


@pytest.fixture
def pip(monkeypatch, tmp_path):
    """A machine with an old svmelm, whose pip records what it is asked for and fails."""
    asked = []

    def run(command, **_):
        asked.append(command[-1])
        return subprocess.CompletedProcess(command, 1, stderr="no network\n")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("subprocess.run", run)
    for name in [name for name in sys.modules if name.split(".")[0] == "svmelm"]:
        monkeypatch.setitem(sys.modules, name, sys.modules[name])  # to be put back
    monkeypatch.setattr(importlib, "import_module", lambda name: object())
    return asked


@pytest.mark.parametrize("version", [__version__, "0.100.0"])
def test_the_first_cell_leaves_a_recent_package_alone(
    exported, pip, monkeypatch, version
):
    first = exported(address="https://github.com/OWNER/NAME")["second"].cells[0]
    package = SimpleNamespace(__version__=version)
    monkeypatch.setattr(importlib, "import_module", lambda name: package)
    exec(first.source, {})
    assert pip == []


def test_without_a_wheel_or_an_address_the_first_cell_says_what_to_get(pip):
    with pytest.raises(ModuleNotFoundError, match=r"svmelm-.*\.whl.*Colab, upload"):
        exec(install_cell(""), {})
    assert pip == []


def test_with_an_address_the_first_cell_asks_the_site_and_reports_a_failure(pip):
    with pytest.raises(ModuleNotFoundError, match="no network\nThis notebook needs"):
        exec(install_cell("https://github.com/OWNER/NAME"), {})
    assert pip == [f"https://owner.github.io/NAME/notebooks/{wheel_name()}"]


@pytest.mark.parametrize("folder", [".", "solutions"])
def test_the_first_cell_prefers_the_wheel_of_the_archive(
    pip, tmp_path, monkeypatch, folder
):
    (tmp_path / wheel_name()).touch()
    (tmp_path / folder).mkdir(exist_ok=True)
    monkeypatch.chdir(folder)
    with pytest.raises(ModuleNotFoundError, match="no network"):
        exec(install_cell("https://github.com/OWNER/NAME"), {})
    assert (tmp_path / wheel_name()).samefile(*pip)


@pytest.mark.parametrize(
    ("myst", "message"),
    [
        ("{eq}`eq-lost`", "cannot resolve {eq}`eq-lost`"),
        ("{term}`kernel`", "cannot resolve {term}"),
        ("{cite:t}`nobody`", "no entry 'nobody'"),
        ("```{margin}\nAside\n```", "no directive 'margin'"),
        ("$$\nx\n$$ (eq-one)", "label of its own"),
    ],
)
def test_what_cannot_be_exported_is_named(exported, tmp_path, myst, message):
    with pytest.raises(ValueError, match=message):
        exported(myst)
    assert not (tmp_path / "out").exists()
