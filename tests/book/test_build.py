"""The build's own behaviour, on a book of one page."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).parents[2]
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
EXPLORER = """
import matplotlib.pyplot as plt
from svmelm.display import explore

explore(lambda n: plt.figure(facecolor=str(1 / n)), n={values})
"""
PLAYGROUND = "from svmelm.display import playground\n\nplayground('svr')"
GUARD = "from svmelm.display import expect\n\nexpect({}, 'the box is grey')"


@pytest.fixture
def execution(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "book" / "_ext")
    from booksite import execution

    return execution


def write(path, *cells):
    nbformat.write(new_notebook(cells=list(cells), metadata=METADATA), path)
    return path


def build(root, text, values, *options, address=""):
    """Build a copy of the site's machinery around one page, on a machine without npm."""
    for folder in ("book/_ext", "book/_static", "scripts"):
        shutil.copytree(ROOT / folder, root / folder)
    config = yaml.safe_load((ROOT / "book/_config.yml").read_text(encoding="utf-8"))
    config["repository"]["url"] = address
    toc = {
        "format": "jb-book",
        "root": "book/index",
        "parts": [{"chapters": [{"file": "book/bibliography"}]}],
    }
    (root / "book/_config.yml").write_text(yaml.dump(config), encoding="utf-8")
    (root / "book/_toc.yml").write_text(yaml.dump(toc), encoding="utf-8")
    for name in ("bibliography.md", "references.bib"):
        shutil.copy(ROOT / "book" / name, root / "book")
    (root / "assignments").mkdir()
    write(root / "assignments" / "marked.ipynb", new_markdown_cell("# Model answers"))
    figure = {
        "image": {"alt": 'A "grey" box'},
        "figure": {"name": "f", "caption": "Grey."},
    }
    write(
        root / "book" / "index.ipynb",
        new_markdown_cell(f"# Front\n\n{text}"),
        new_code_cell(EXPLORER.format(values=values), metadata={"mystnb": figure}),
        new_code_cell(PLAYGROUND, metadata={"mystnb": {"image": {"alt": "A tube"}}}),
        new_code_cell(GUARD.format(True), metadata={"tags": ["remove-cell"]}),
    )
    return subprocess.run(
        [sys.executable, root / "scripts" / "build_book.py", *options],
        env=os.environ | {"PATH": "", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    text = "$x$ [the kernel](../svmelm/kernels.py#rbf)"
    result = build(root, text, [1, 2, 4], address="https://github.com/OWNER/NAME")
    assert result.returncode == 0, result.stderr
    site = root / "_build" / "html"
    html = (site / "book" / "index.html").read_text(encoding="utf-8")
    return site, BeautifulSoup(html, "html.parser"), result.stdout


def test_an_explorer_becomes_a_numbered_figure_with_a_slider(published):
    site, page, _ = published
    assert page.select_one("figure#f .caption-number").text.strip() == "Figure 1"
    assert page.select_one("figure#f img")["alt"] == 'A "grey" box'
    assert page.select_one("figure#f input[type=range]")["max"] == "2"
    assert len(list(site.glob("_images/[!p]*.png"))) == 3


def test_without_npm_a_playground_has_its_picture_and_its_script(published):
    site, page, _ = published
    [playground] = page.select(".playground")
    assert (playground["data-name"], playground.img["alt"]) == ("svr", "A tube")
    assert (site / "book" / playground.img["src"]).read_bytes().startswith(b"\x89PNG")
    script = page.select_one("script[src*=playground]")["src"].partition("?")[0]
    assert (site / "book" / script).is_file()


def test_a_link_to_the_package_leads_to_its_code_and_to_what_that_imports(published):
    site, page, _ = published
    file, _, name = page.select_one("a.source")["href"].partition("#")
    html = (site / "book" / file).read_text(encoding="utf-8")
    code = BeautifulSoup(html, "html.parser").select_one(".listing")
    assert code.find(id=name).text.startswith("def rbf(")
    assert all((site / "source" / link["href"]).is_file() for link in code.select("a"))


def test_an_address_brings_buttons_that_launch_the_plain_export(published):
    site, page, _ = published
    assert [link["href"] for link in page.select("a.btn-launch")] == [
        "https://mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab/tree/notebooks/index.ipynb",
        "https://colab.research.google.com/github/OWNER/NAME/blob/notebooks/index.ipynb",
    ]
    first = nbformat.read(site / "notebooks" / "index.ipynb", 4).cells[0]
    assert "https://owner.github.io/NAME" in first.source


def test_the_wheel_is_on_the_site_and_in_the_archive(published):
    site, page, _ = published
    wheel = site / "book" / page.select_one("a.btn-download-package")["href"]
    with ZipFile(wheel) as package, ZipFile(site / "svmelm-notebooks.zip") as archive:
        assert "svmelm/kernels.py" in package.namelist()
        assert not [name for name in package.namelist() if "assignments/" in name]
        assert archive.read(wheel.name) == wheel.read_bytes()
        assert wheel.name.encode() in archive.read("index.ipynb")
    assert not page.select("a.btn-download-book")  # no PDF was printed


def test_without_npm_the_build_says_that_formulas_come_from_a_cdn(published):
    _, page, printed = published
    assert printed.count("npm is missing") == 1
    assert page.select_one("script[src*=mathjax]")["src"].startswith("https://")


def test_assignments_stay_out_of_the_site(published):
    files = [path for path in published[0].rglob("*") if path.is_file()]
    assert not [path for path in files if b"Model answers" in path.read_bytes()]


def test_a_warning_fails_the_build_and_leaves_the_last_site(tmp_path):
    earlier = tmp_path / "_build" / "html" / ".buildinfo"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("earlier", encoding="utf-8")
    text = "### A skipped level\n[a](../svmelm/gone.py) [b](../svmelm/kernels.py#gone)"
    result = build(tmp_path, text, [1], "--no-execute")
    assert result.returncode == 1
    assert "Non-consecutive header level" in result.stderr
    assert "The package has no svmelm/gone.py" in result.stderr
    assert "The package has no svmelm/kernels.py#gone" in result.stderr
    assert earlier.read_text(encoding="utf-8") == "earlier"


def test_a_guard_is_out_of_sight_and_in_force(published, execution, tmp_path):
    assert "the box is grey" not in published[1].text
    guard = new_code_cell(GUARD.format(False), metadata={"tags": ["remove-cell"]})
    with pytest.raises(RuntimeError, match="says that the box is grey"):
        execution.execute(write(tmp_path / "one.ipynb", guard))


def test_an_error_in_a_later_frame_fails_the_run(execution, tmp_path):
    path = write(tmp_path / "one.ipynb", new_code_cell(EXPLORER.format(values=[1, 0])))
    with pytest.raises(RuntimeError, match=r"(?s)one\.ipynb failed.*ZeroDivisionError"):
        execution.execute_all([path], tmp_path / "cache")
    assert not list((tmp_path / "cache").iterdir())


def test_a_later_cell_that_spoils_an_explorer_fails_the_run(execution, tmp_path):
    explorer = EXPLORER.format(values=[1, 2]).replace("1 / n", "shade / n")
    cells = map(new_code_cell, ["shade = 1", explorer, "shade = 0"])
    with pytest.raises(RuntimeError, match="n = 1 has changed"):
        execution.execute(write(tmp_path / "one.ipynb", *cells))


def test_only_a_change_of_code_or_package_runs_a_chapter_again(
    execution, tmp_path, monkeypatch
):
    runs = []

    def execute(path, **options):
        runs.append(path)
        return nbformat.read(path, as_version=4)

    def build_with(text, code):
        path = write(tmp_path / "a.ipynb", new_markdown_cell(text), new_code_cell(code))
        notebook = execution.execute_all([path], tmp_path / "cache")[path]
        return notebook.cells[0].source, len(runs)

    package = tmp_path / "package"
    package.mkdir()
    monkeypatch.setattr(execution, "execute", execute)
    monkeypatch.setattr(execution.svmelm, "__file__", str(package / "__init__.py"))
    assert build_with("old", "1") == ("old", 1)
    assert build_with("new", "1") == ("new", 1)
    assert build_with("new", "2") == ("new", 2)
    (package / "table.csv").write_text("x", encoding="utf-8")
    assert build_with("new", "2") == ("new", 3)
