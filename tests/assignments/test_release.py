"""What is handed out or published, and what stays with the instructor."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import nbformat
import pytest
import yaml
from sphinx.util.matching import get_matching_files

from assignments.__main__ import main
from assignments._assignment import load_assignment
from assignments._download import Student
from assignments._release import student_copy
from assignments._work import find_work

ROOT = Path(__file__).parents[2]
ASSIGNMENTS = sorted(
    path.stem for path in ROOT.glob("course/assignments/source/*/*.ipynb")
)


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course(real=True)
    course.copies = course.root / "copies"
    course.run("release", "--seed", course.seed, "--out", course.copies)
    return course


def text_of(path):
    text = path.read_text(encoding="utf-8", errors="ignore")
    if path.suffix != ".ipynb":
        return text
    return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_student_copy_holds_no_solution_or_hidden_test(course, secrets_in, name):
    assert (
        len(
            secrets_in(text_of(ROOT / f"course/assignments/source/{name}/{name}.ipynb"))
        )
        > 50
    )
    text = text_of(course.copies / f"{name}.ipynb")
    assert secrets_in(text) == []
    assert not re.search("BEGIN |END |check_hidden", text)
    assert not any(cell.get("outputs") for cell in course.untouched(name).cells)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_check_has_hidden_tests_and_every_rubric_adds_up(course, name):
    cells = course.sources[name].cells
    written = 0
    for index, cell in enumerate(cells):
        points = cell.metadata.nbgrader.get("points")
        if points and cell.cell_type == "code":
            assert cell.source.endswith("check_hidden()\n# END HIDDEN TESTS")
        elif points:
            question = [each for each in cells[:index] if each.cell_type == "markdown"][
                -1
            ]
            assert f"(written, {points} marks)" in question.source
            assert sum(map(int, re.findall(r"\| (\d+) \|", question.source))) == points
            written += points
    assert written == 30


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_students_need_nothing_from_the_kit(course, name):
    imported = set()
    for cell in course.solved(name).cells:
        for node in ast.walk(
            ast.parse(cell.source if cell.cell_type == "code" else "")
        ):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
    assert imported - sys.stdlib_module_names <= {
        "flint",
        "matplotlib",
        "numpy",
        "scipy",
        "sklearn",
        "svmelm",
    }


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("1-dual", "demand.tolist()"),
        ("2-least-squares", "readings.tolist()"),
        ("3-capacity", "catalogue(SEED)"),
        ("4-study", "y.tolist()"),
    ],
)
def test_the_course_seed_changes_the_data(name, data):
    def data_for(seed):
        cells = student_copy(name, seed).cells
        setup = next(cell.source for cell in cells if cell.id.endswith("-setup"))
        names = {}
        exec(setup.partition("\nfig, ax =")[0], names)
        return eval(data, names)

    assert data_for(17) == data_for(17) != data_for(18)


def test_the_papers_machine_is_asked_for_by_name(course):
    calls = [
        {keyword.arg: ast.unparse(keyword.value) for keyword in node.keywords}
        for source in course.sources.values()
        for cell in source.cells
        for node in ast.walk(ast.parse(cell.source * (cell.cell_type == "code")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "ELMRegressor"
    ]
    assert calls
    assert all(
        "n_hidden" in call and call["fit_intercept"] == "False" for call in calls
    )


STARTER = """
import importlib.util, json, pathlib, sys
assert importlib.util.find_spec("svmelm") is None
for path in sorted(pathlib.Path().glob("*.ipynb")):
    names = {}
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["metadata"]["nbgrader"]["solution"]:
            break
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    print("started", path.stem, names["SEED"])
import svmelm
assert svmelm.__file__.startswith(sys.prefix)
"""


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_every_copy_starts_from_its_first_cell_and_the_wheel(course, tmp_path):
    """As on Colab: Python has the usual libraries, and has never heard of svmelm."""
    venv.create(tmp_path, symlinks=True)
    (libraries,) = tmp_path.glob("lib/*/site-packages")
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "svmelm" not in library.name and library.suffix != ".pth":
            (libraries / library.name).symlink_to(library)
    variables = {"PIP_NO_INDEX": "1", "MPLBACKEND": "agg", "PYTHONPATH": ""}
    started = subprocess.run(
        [tmp_path / "bin/python", "-c", STARTER],
        cwd=course.copies,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert started.returncode == 0, started.stderr
    for name in ASSIGNMENTS:
        assert f"started {name} 17" in started.stdout
        cells = nbformat.read(course.copies / f"{name}.ipynb", 4).cells
        assert "install_svmelm" in next(
            c.source for c in cells if c.cell_type == "code"
        )


def test_a_notebook_is_taken_for_its_own_assignment_alone(course):
    with course.as_the_kit():
        assignments = [load_assignment(name, course.seed) for name in ASSIGNMENTS]
    for name in ASSIGNMENTS:
        notebook = course.untouched(name)
        for cell in notebook.cells:
            cell.update(id="", metadata={})
        student = Student("007", "007", files={"a": json.dumps(notebook).encode()})
        works = find_work(student, assignments)
        assert [w.assignment.name for w in works if w.submission.file] == [name]
        others = [each for each in assignments if each.name != name]
        assert all(work.holds() for work in find_work(student, others))


def test_an_untouched_copy_gets_nothing_and_is_not_held(course, secrets_in):
    course.hand_in("idle", "1-dual.ipynb", course.untouched("1-dual"))
    course.grade("--timeout", "600")
    row = course.row("idle", "1-dual")
    assert (float(row["total"]), float(row["out_of"]), row["notes"]) == (0, 100, "")
    assert secrets_in(course.page("feedback/idle.html").text) == []


@pytest.fixture
def tiny(new_course, no_wheel, monkeypatch):
    course = new_course()
    course.copies = course.root / "copies"
    monkeypatch.setattr("assignments._course.ROOT", course.root)
    return course


@pytest.mark.parametrize("recorded", [True, False], ids=["now", "by 0.1.0"])
def test_a_release_replaces_copies_but_never_work(tiny, recorded):
    tiny.run("release", "--out", tiny.copies)
    path = tiny.copies / "tiny.ipynb"
    assert "SEED = 0\n" in text_of(path)
    if not recorded:
        (tiny.copies / ".written.json").unlink()
    untouched, shortened = path.read_bytes(), nbformat.read(path, 4)
    del shortened.cells[-2:]
    for work in (tiny.solved(), shortened, tiny.sources["tiny"], [], {"cells": 1}):
        path.write_text(json.dumps(work), encoding="utf-8")
        with pytest.raises(SystemExit, match="someone's work"):
            tiny.run("release", "--out", tiny.copies, "--seed", 5)
        assert json.loads(path.read_bytes()) == work
    path.write_bytes(untouched)
    tiny.run("release", "--out", tiny.copies, "--seed", 5)
    assert "SEED = 5\n" in text_of(path)


def test_a_seed_that_is_left_out_is_the_one_in_use(tiny):
    release = ("release", "--out", tiny.copies)
    tiny.run(*release, "--seed", 2026)
    shutil.rmtree(tiny.copies)
    tiny.run(*release)
    assert "SEED = 2026" in text_of(tiny.copies / "tiny.ipynb")
    (tiny.copies / ".written.json").unlink()  # as release 0.1.0 left things
    (tiny.private / "assignments-seed.txt").unlink()
    tiny.run(*release)
    assert "SEED = 2026" in text_of(tiny.copies / "tiny.ipynb")

    tiny.run("solutions", "--out", tiny.root)
    assert b"The side is 2029" in (tiny.root / "tiny-solutions.ipynb").read_bytes()
    tiny.run("release", "--out", tiny.root / "trial", "--seed", 5)
    with pytest.raises(SystemExit, match=r"seeds \[5, 2026\]"):
        tiny.run(*release)
    with pytest.raises(SystemExit, match="between 0 and"):
        tiny.run(*release, "--seed", -1)


def test_a_check_that_the_judge_cannot_run_is_found_before_any_class_is(tiny):
    source = tiny.sources["tiny"]
    tiny.cell(source, "area").source += "\nimport math"
    tiny.cell(source, "area-check").source += "\nassert math.isfinite(area)"
    nbformat.write(source, tiny.paths["tiny"])
    with pytest.raises(SystemExit, match="in marking.*area-check.*math"):
        tiny.run("solutions", "--out", tiny.root)


def test_private_sources_are_made_once_and_then_used(new_course, no_wheel):
    course = new_course(real=True)
    course.run("private")
    assert (course.private / "quizzes/week1.toml").exists()
    for name in ASSIGNMENTS[1:]:
        shutil.rmtree(course.private / "assignments" / name)
    path = course.private / "assignments/1-dual/1-dual.ipynb"
    path.write_bytes(path.read_bytes().replace(b"many loaves", b"many buns"))
    course.run("private")
    course.run("release", "--seed", 1, "--out", course.root / "copies")
    (copy,) = (course.root / "copies").glob("*.ipynb")
    assert "How many buns" in text_of(copy)
    assert "/private/" in (ROOT / ".gitignore").read_text(encoding="utf-8").split()


def test_figures_are_saved_under_their_labels(tmp_path, monkeypatch):
    picture = nbformat.v4.new_output("display_data", {"image/png": "UE5H"})
    label = {"mystnb": {"figure": {"name": "fig-tube"}}}
    cell = nbformat.v4.new_code_cell(outputs=[picture], metadata=label)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "svr-dual.ipynb")
    monkeypatch.setattr("assignments._figures.BOOK", tmp_path)
    main(["figures", "svr-dual", "--out", str(tmp_path)])
    assert (tmp_path / "svr-dual/fig-tube.png").read_bytes() == b"PNG"
    with pytest.raises(SystemExit, match="choose from .*svr-dual"):
        main(["figures", "svr", "--out", str(tmp_path)])


def test_the_site_is_made_from_the_book_folder_alone():
    config = yaml.safe_load((ROOT / "book/_config.yml").read_bytes())
    sphinx = config["sphinx"]["config"]
    ignored = [*config["exclude_patterns"], "_build"]
    pages = list(get_matching_files(ROOT, sphinx["include_patterns"], ignored))
    toc = yaml.safe_load((ROOT / "book/_toc.yml").read_bytes())
    listed = [entry["file"] for part in toc["parts"] for entry in part["chapters"]]
    copied = sphinx["html_static_path"] + sphinx.get("html_extra_path", [])
    assert pages
    assert {
        Path(name).parts[0] for name in [*pages, toc["root"], *listed, *copied]
    } == {"book"}


def test_the_packages_are_made_from_a_list_that_leaves_the_kit_out():
    """scripts/check_install.py builds both and looks inside, which needs an index."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    targets = project["tool"]["hatch"]["build"]["targets"]
    sdist, wheel = targets["sdist"], targets["wheel"]
    names = [*sdist["only-include"], *wheel["include"]]
    names += [*sdist.get("force-include", []), *wheel.get("force-include", [])]
    tops = {name.strip("/").split("/")[0] for name in names}
    assert tops == {"book", "svmelm", "scripts"}


def test_no_published_file_quotes_a_solution(secrets_in):
    paths = [ROOT / "README.md", *ROOT.glob("book/**/*"), *ROOT.glob("svmelm/**/*")]
    texts = [path for path in paths if path.suffix in (".ipynb", ".md", ".py", ".html")]
    assert len(texts) > 50
    assert [path for path in texts if secrets_in(text_of(path))] == []
