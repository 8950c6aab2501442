"""What every committed notebook must hold. `pytest --nbval book` checks the outputs."""

import ast
import json
import re
import sys
from pathlib import Path

import nbformat
import pytest
import yaml
from nbclient.exceptions import CellExecutionError

from notebook_tools.run import run_notebook
from run_chapters import PICTURE, readme_picture

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "book" / "_ext"))

from booksite.execution import READER_SETTINGS  # noqa: E402
from booksite.variations import change  # noqa: E402

TOC = yaml.safe_load((ROOT / "book/_toc.yml").read_text(encoding="utf-8"))
CHAPTERS = [
    Path(entry["file"]).name
    for part in TOC["parts"]
    if part.get("numbered")
    for entry in part["chapters"]
]
NOTEBOOKS = sorted({*CHAPTERS, *(path.stem for path in ROOT.glob("book/*.ipynb"))})

DIRECTIVES = {"admonition", "exercise", "note", "solution-start", "solution-end"} | {
    f"prf:{kind}"
    for kind in ("corollary", "definition", "lemma", "proof", "proposition", "theorem")
}
ROLES = {"cite:p", "cite:t", "doc", "eq", "numref", "prf:ref", "ref"}
TAGS = {"explorer", "hide-input", "nbval-ignore-output", "remove-cell"}

each_notebook = pytest.mark.parametrize("name", NOTEBOOKS)
each_chapter = pytest.mark.parametrize("name", CHAPTERS)


def read(name):
    return nbformat.read(ROOT / "book" / f"{name}.ipynb", as_version=4)


def code(name):
    return [cell for cell in read(name).cells if cell.cell_type == "code"]


def prose(name):
    return "\n\n".join(c.source for c in read(name).cells if c.cell_type == "markdown")


def tags(cell):
    return set(cell.metadata.get("tags", []))


def names(cells, use):
    """The variables that these cells read (`ast.Load`) or set (`ast.Store`)."""
    nodes = [node for cell in cells for node in ast.walk(ast.parse(cell.source))]
    found = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
    return found | {n.arg for n in nodes if isinstance(n, ast.arg) and use is ast.Store}


def draws(cell):
    return any("image/png" in output.get("data", {}) for output in cell.outputs)


@each_notebook
def test_was_run_once_from_top_to_bottom(name):
    cells = code(name)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert any(cell.outputs for cell in cells)


@each_notebook
def test_holds_no_widgets_or_frames(name):
    assert "widgets" not in read(name).metadata
    for cell in code(name):
        for output in cell.outputs:
            assert "explorer" not in output.get("metadata", {})
            assert set(output.get("data", {})) <= {
                "image/png",
                "text/html",
                "text/plain",
            }


@each_notebook
def test_outputs_hold_no_errors_warnings_or_paths(name):
    path = r"/(?:home|root|tmp|usr|var|work|Users)/|\b[A-Z]:\\\\|site-packages"
    for cell in code(name):
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            output.get("data", {}).pop("image/png", None)
            assert not re.search(path, json.dumps(output))


@each_notebook
def test_every_figure_stands_alone_with_alt_text_and_a_caption(name):
    for cell in code(name):
        assert draws(cell) == ("mystnb" in cell.metadata), cell.source
        if draws(cell):
            assert len(cell.outputs) == 1, cell.source
            assert cell.metadata.mystnb.figure.name.startswith("fig-")
            assert cell.metadata.mystnb.figure.caption.strip()
            assert re.fullmatch(r"[^$\\]{20,}", cell.metadata.mystnb.image.alt)


@each_notebook
def test_holds_no_placeholder(name):
    assert not re.search(r"@@|TODO", "".join(cell.source for cell in read(name).cells))


@each_notebook
def test_no_line_break_turns_a_sentence_into_a_list(name):
    text = re.sub(r"\$\$.*?\$\$", "", prose(name), flags=re.DOTALL)
    broken = r"^(?![-\s:`]|\d+\. ).*[^:\n]\n(?:1[.)]|[-+*>]) .*"
    assert re.findall(broken, text, re.MULTILINE) == []


@each_notebook
def test_explorers_are_tagged(name):
    for cell in code(name):
        explores = bool(re.search(r"^explore\(", cell.source, re.MULTILINE))
        assert explores == ("explorer" in tags(cell)), cell.source


@each_notebook
def test_uses_only_the_myst_that_the_export_handles(name):
    text = prose(name)
    assert set(re.findall(r"(?:```|:::)\{(.+?)\}", text)) <= DIRECTIVES
    assert set(re.findall(r"\{([a-z:]+)\}`(?!`)", text)) <= ROLES
    assert not re.findall(r"^\(.+\)=$|\\newcommand|^````", text, re.MULTILINE)


@each_notebook
def test_only_timings_are_exempt_from_comparison(name):
    timing = r"time|second|perf_counter|clock"
    for cell in code(name):
        assert tags(cell) <= TAGS
        assert "NBVAL" not in cell.source
        if "nbval-ignore-output" in tags(cell):
            assert re.search(timing, cell.source, re.IGNORECASE), cell.source


@each_notebook
def test_code_fits_a_printed_line(name):
    lines = [line for cell in code(name) for line in cell.source.splitlines()]
    assert [line for line in lines if len(line) > 88] == []


@each_chapter
def test_has_figures_an_explorer_and_folded_self_checks(name):
    assert sum(map(draws, code(name))) >= 4
    assert any("explorer" in tags(cell) for cell in code(name))
    checks = re.findall(r"```\{admonition\} (?!Answers$)(.*)\n(.*)", prose(name), re.M)
    assert len(checks) >= 3
    for title, option in checks:
        assert title.startswith("Self-check")
        assert option == ":class: dropdown self-check"


@each_chapter
def test_each_change_worth_trying_has_a_folded_answer(name):
    section = prose(name).split("## Changes worth trying")[1].split("\n## ")[0]
    changes, *answers = section.split("```{admonition} Answers\n:class: dropdown\n")
    assert len(answers) == 1
    numbered = re.compile(r"^(\d+)\. ", re.MULTILINE)
    assert numbered.findall(changes) == numbered.findall(answers[0]) != []


@each_notebook
def test_guards_and_nothing_else_are_hidden(name):
    hidden = [cell for cell in code(name) if "remove-cell" in tags(cell)]
    shown = [cell for cell in code(name) if cell not in hidden]
    for cell in shown:
        assert "expect" not in names([cell], ast.Load), cell.source
    for cell in hidden:
        assert "expect" in names([cell], ast.Load) and not cell.outputs, cell.source
        assert not re.search(r"^\s*assert ", cell.source, re.MULTILINE), cell.source
    only_hidden = names(hidden, ast.Store) - names(shown, ast.Store)
    assert only_hidden & names(shown, ast.Load) == set()


@each_chapter
def test_each_of_five_or_more_exercises_has_a_folded_solution(name):
    exercises = re.findall(r"```\{exercise\}.*\n:label: (\S+)", prose(name))
    solved = re.findall(r"```\{solution-start\} (\S+)\n:class: dropdown", prose(name))
    assert len(exercises) >= 5
    assert solved == exercises


@each_chapter
def test_ends_with_the_four_closing_sections(name):
    sections = re.findall(r"^## (.*)", prose(name), re.MULTILINE)
    assert sections[-4:] == [
        "Changes worth trying",
        "What to remember",
        "Exercises",
        "Further reading",
    ]


@each_chapter
def test_has_variations_of_the_seed_and_the_main_parameters(name):
    variations = read(name).metadata.get("variations", [])
    assert len(variations) >= 2
    assert all("SEED" in values for values in variations)
    assert any(len(values) > 1 for values in variations)
    for values in variations:
        change(read(name), values)


@each_notebook
def test_no_check_fails_without_a_message(name):
    blank = [
        ast.unparse(node)
        for cell in code(name)
        for node in ast.walk(ast.parse(cell.source))
        if isinstance(node, ast.Assert) and node.msg is None
    ]
    assert blank == []


@each_notebook
def test_no_letter_follows_a_closing_dollar(name):
    """VS Code would show the dollars."""
    figures = [cell.metadata.get("mystnb", {}).get("figure", {}) for cell in code(name)]
    text = "\n\n".join([prose(name), *(f.get("caption", "") for f in figures)])
    text = re.sub(r"\$\$.*?\$\$|\\\$", "", text, flags=re.DOTALL)
    formulas = re.findall(r"(\$[^$]+\$)([^\W_]?)", text)
    assert [formula + after for formula, after in formulas if after] == []


def notebook_of(*sources):
    return nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))


def test_a_variation_replaces_the_assignment_and_nothing_else():
    others = "def f(C):\n    C = 2\nall_C = [C for C in (1, 2)]\nf(C=C)"
    notebook = notebook_of("a = 1\nC = (\n    3\n)\nb = 2", others)
    change(notebook, {"C": [10, 0.5]})
    sources = [cell.source for cell in notebook.cells]
    assert sources == ["a = 1\nC = [10, 0.5]\nb = 2", others]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("c = 1", "assigned 0 times"),
        ("C = 1\nC += 2", "assigned 2 times"),
        ("C = 1\nfor C in (1, 2):\n    pass", "assigned 2 times"),
        ("C, gamma = 1, 2", "line of its own"),
        ("C = gamma = 1", "line of its own"),
        ("if True:\n    C = 1", "line of its own"),
    ],
)
def test_a_variation_needs_one_plain_assignment(source, message):
    with pytest.raises(ValueError, match=message):
        change(notebook_of(source), {"C": 10})


def test_the_readmes_picture_is_the_chapters():
    assert PICTURE.read_bytes() == readme_picture(read("large-samples"))


WRONG_INTERCEPT = """
import svmelm

def fit_wrongly(self, *arguments, fit=svmelm.SVR.fit):
    fit(self, *arguments)
    self.intercept_ = self.intercept_ + 0.01
    return self

svmelm.SVR.fit = fit_wrongly
"""


def test_a_wrong_intercept_in_the_package_fails_the_chapter():
    notebook = read("svr-dual")
    notebook.cells.insert(0, nbformat.v4.new_code_cell(WRONG_INTERCEPT))
    with pytest.raises(CellExecutionError) as failure:
        run_notebook(notebook, environment=READER_SETTINGS)
    assert failure.value.ename == "AssertionError"
