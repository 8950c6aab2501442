import errno
import html
import re
import shutil
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmelm import __version__
from svmelm.cli import main
from svmelm.cli._messages import explain
from svmelm.datasets import NAMES
from svmelm.study import compare, load_results

QUICK = "--sizes 12 --repeats 1 --jobs 1"
X = np.random.default_rng(0).uniform(-2, 2, 40).round(4)
TABLE = pd.DataFrame({"id": np.arange(40) // 4, "größe": X, "load": (X**2).round(4)})


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("beams.csv", index=False, sep=";", decimal=",", encoding="utf-8")

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("option", "keywords"),
    [("", {"groups": TABLE["id"]}), ("--ordered", {"ordered": True})],
)
def test_compare_gives_the_functions_results(run, tmp_path, option, keywords):
    status, out, err = run(
        f"compare beams.csv --target LOAD --seed 3 --out a/b {QUICK} {option}"
    )
    assert status == 0
    assert ("10 groups" in out) == ("groups" in keywords)
    assert "100%" in err
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        "a",
        "b",
        "beams.csv",
        "report.html",
        "results.csv",
    ]
    models = ["svm", "elm", "ridge-elm", "constant", "linear", "boosting"]
    keywords = {"sizes": [12], "n_repeats": 1, "models": models, "rng": 3, **keywords}
    expected = compare(TABLE[["größe"]], TABLE["load"], **keywords)
    stored = load_results(tmp_path / "a/b/results.csv")
    np.testing.assert_allclose(
        stored.results["test_error"], expected.results["test_error"]
    )


@pytest.mark.parametrize(
    ("option", "score"), [("", "error rate"), ("--balanced", "balanced error")]
)
def test_compare_classifies_a_bundled_table(run, tmp_path, option, score):
    assert run(f"compare breast-cancer --out report {QUICK} {option}")[0] == 0
    assert load_results(tmp_path / "report/results.csv").score == score


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "COMMAND"),
        ("compare beams.csv", "--out"),
        (
            "compare absent.csv --out old --overwrite",
            ", ".join(NAMES),
        ),
        ("compare beams.csv --target mass --out old --overwrite", "Correct --target."),
        ("compare beams.csv --groups site --out old --overwrite", "Correct --groups."),
        (
            "compare beams.csv --target load --groups load --out old --overwrite",
            "'load' is the target",
        ),
        ("compare beams.csv --sizes 500 --out old --overwrite", "only 32 rows"),
        ("compare beams.csv --sizes 500 --out new", "only 32 rows"),
        (
            "compare beams.csv --sizes 10,x --out old --overwrite",
            "'x' is not a whole number",
        ),
        ("compare beams.csv --margin 5 --out old --overwrite", "margin"),
        ("compare beams.csv --task classification --out old --overwrite", "too many"),
        (
            "compare beams.csv --encoding ascii --out old --overwrite",
            "name its --encoding",
        ),
        ("compare beams.csv --out old", "already holds results.csv and report.html"),
        ("compare beams.csv --groups id --ordered --out new", "choose one"),
        ("compare beams.csv --out beams.csv/report", "is a file"),
        ("compare old/results.csv --out old --overwrite", "would replace the input"),
        ("compare abalone --target sex --out old --overwrite", "'rings'"),
        ("vc --hidden 0 --features 1", "--hidden"),
        ("vc --hidden 5000 --features 1", "--hidden must be at most"),
        ("notebooks beams.csv", "is a file"),
    ],
)
def test_a_mistake_gives_one_line_and_loses_nothing(run, tmp_path, line, message):
    (tmp_path / "old").mkdir()
    for name in ("results.csv", "report.html"):
        (tmp_path / "old" / name).write_bytes(b"earlier work")
    before = files(tmp_path)
    status, _, err = run(line)
    assert status in (1, 2)
    assert len(err.splitlines()) == 1
    assert message in err
    assert files(tmp_path) == before


def test_a_keyword_becomes_an_option_but_a_users_text_stays():
    error = ValueError(
        "column 'n_components' isn't \"it's n_components\"; set n_components."
    )
    assert explain(error, "compare") == str(error).replace("set n_", "set --")


def test_an_interruption_leaves_nothing_behind(run, tmp_path, monkeypatch):
    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    monkeypatch.setattr("svmelm.study.compare", interrupt)
    assert run("compare beams.csv --out report")[0] == 130
    assert [path.name for path in tmp_path.iterdir()] == ["beams.csv"]


def test_a_run_writes_nothing_until_it_ends(run, tmp_path, monkeypatch):
    """So a run that is killed, and cannot tidy up, leaves nothing either."""
    seen = []

    def look(*args, **kwargs):
        seen.extend(path.name for path in tmp_path.rglob("*"))
        raise KeyboardInterrupt

    monkeypatch.setattr("svmelm.study.compare", look)
    run("compare beams.csv --out report")
    assert seen == ["beams.csv"]


@pytest.mark.parametrize("fault", ["results.csv", "report.html", "page", "disk"])
def test_a_finished_run_is_never_lost(run, tmp_path, monkeypatch, fault):
    old = tmp_path / "old"
    old.mkdir()
    for name in ("results.csv", "report.html"):
        (old / name).write_bytes(b"earlier work")
    replace = Path.replace

    def locked(path, target):
        if target.resolve() == old / fault:  # as when Excel has it open on Windows
            raise PermissionError(errno.EACCES, "Access is denied")
        if fault == "disk" and old in target.resolve().parents:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    if fault == "page":
        monkeypatch.setattr("svmelm.cli._report.render_report", None)
    status, _, err = run(f"compare beams.csv --out old --overwrite {QUICK}")
    assert status == 1
    (place,) = re.findall(r" in '([^']*results.csv)'", err.splitlines()[-1])
    assert len(load_results(place).results) == 6
    assert (old / "report.html").read_bytes() == b"earlier work"


def test_only_overwrite_replaces_a_file(run, tmp_path, monkeypatch):
    def rival_run(*args, **kwargs):
        (tmp_path / "report.html").write_bytes(b"another's")
        return compare(*args, **kwargs)

    monkeypatch.setattr("svmelm.study.compare", rival_run)
    status, _, err = run(f"compare beams.csv --out . {QUICK}")
    assert status == 1 and "This run is kept in" in err
    assert (tmp_path / "report.html").read_bytes() == b"another's"
    assert run(f"compare beams.csv --out . --overwrite {QUICK}")[0] == 0
    assert b"<html" in (tmp_path / "report.html").read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_no_worker_outlives_sigterm(tmp_path):
    psutil = pytest.importorskip("psutil")
    line = "-m svmelm compare auto-mpg --sizes 20 --repeats 999 --jobs 2 --out report"
    command = [sys.executable, *line.split()]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        seen = b""
        while not re.search(rb"\| [1-9]\d*/", seen):  # until a trial has finished
            seen += (more := process.stderr.read1())
            assert more, seen
        workers = process.children(recursive=True)
        process.terminate()
        try:
            process.communicate(timeout=60)  # a living worker would hold the pipe open
        finally:
            for worker in filter(psutil.Process.is_running, workers):
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
    assert len(workers) >= 2 and process.returncode == 143
    assert not any(tmp_path.iterdir())


@pytest.mark.skipif(
    not shutil.which("make") or sys.platform == "win32", reason="needs make"
)
def test_edited_notebooks_are_moved_out_of_build(tmp_path):
    makefile = Path(__file__).parents[2] / "Makefile"
    for edit in (b"first", b"second"):
        (tmp_path / "_build/lab").mkdir(parents=True)
        (tmp_path / "_build/lab/index.ipynb").write_bytes(edit)
        subprocess.run(["make", "-f", makefile, "rescue-lab"], cwd=tmp_path, check=True)
    assert (tmp_path / "lab/index.ipynb").read_bytes() == b"first"
    assert [p.read_bytes() for p in tmp_path.glob("lab/*/*/*.ipynb")] == [b"second"]


def test_a_columns_name_is_not_taken_for_an_option(run):
    assert (
        "'`drop`' is not among" in run("compare beams.csv --target `drop` --out a")[2]
    )


@pytest.mark.parametrize(
    ("line", "shape"),
    [
        ("beams.csv --groups id --decimal , --components 8", (40, 1)),
        ("gaps.csv --missing=-999 --target class", (40, 2)),
        ("auto-mpg --groups year", (392, 6)),
    ],
)
def test_the_reports_program_reads_what_the_run_read(run, tmp_path, line, shape):
    gaps = TABLE.assign(load=[-999, *TABLE["load"][1:]])
    gaps.insert(0, "class", (X > 0) * 2 + 2)
    gaps.to_csv("gaps.csv", index=False)
    status, out, _ = run(f"compare {line} --out report {QUICK}")
    assert status == 0
    page = (tmp_path / "report/report.html").read_text(encoding="utf-8")
    (program,) = re.findall(r"<pre[^>]*><code>(.*?)</code>", page, re.DOTALL)
    names = {}
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        exec(html.unescape(program), names)
    assert names["X"].shape == shape
    assert len(names["model"].predict(names["X"])) == shape[0]
    low_rank = "--components" in line
    assert ("rank 8 or less" in out) == ("rank 8 or less" in page) == low_rank


@pytest.mark.filterwarnings("always::UserWarning")
def test_a_large_size_names_components_before_the_wait(run, monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr("svmelm.study._compare.run_all", interrupt)
    line = "compare diamonds --sizes 40000 --out report"
    assert "--components=500" in run(line)[2].splitlines()[0]
    assert "warning" not in run(line + " --components 100")[2]


def test_vc(run):
    assert (
        "VC dimension 20, in 3 of 3" in run("vc --hidden 20 --features 1 --trials 3")[1]
    )
    # Squares of affine functions of one input span three dimensions.
    assert "in 0 of 10" in run("vc --hidden 4 --features 1 --activation square")[1]


def test_notebooks_never_overwrites(run, tmp_path):
    assert run("notebooks book")[0] == 0
    (tmp_path / "book/index.ipynb").write_bytes(b"my notes")
    before = files(tmp_path)
    assert "Wrote 0 notebooks" in run("notebooks book")[1]
    assert files(tmp_path) == before


def test_version_needs_no_slow_import():
    command = [sys.executable, "-X", "importtime", "-m", "svmelm", "--version"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout == f"svmelm {__version__}\n"
    assert "pandas" not in done.stderr
