"""What a notebook can reach. Every file and server here is one that the test sets up."""

import json
import socket
import sys
import venv
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from assignments import _sandbox
from assignments._kernel import Kernel, KernelLost
from assignments._sandbox import Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="written for Linux")


@pytest.fixture(params=[True, False], ids=["sandbox", "no sandbox"])
def sandbox(request):
    if request.param:
        request.getfixturevalue("needs_sandbox")
    return request.param


@contextmanager
def fresh_kernel(sandbox, **limits):
    with Kernel(
        Limits(**limits, sandbox="bubblewrap" if sandbox else "none")
    ) as kernel:
        yield kernel.run


def test_the_sandbox_has_no_network(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = (
            f"import socket; socket.create_connection({server.getsockname()}).close()"
        )
        with fresh_kernel(sandbox) as run:
            assert run(code).error == ("ConnectionRefusedError" if sandbox else "")


def test_the_sandbox_hides_solutions_marks_and_other_work(course, sandbox, monkeypatch):
    # The worst case: the whole course lies inside a folder that the sandbox must show.
    library = course.root
    (library / "repository/course").mkdir(parents=True)
    _sandbox.copy_programs(library / "repository/course")
    worker = library / "repository/course/assignments/_worker.py"
    (history := library / "repository/.git").mkdir()
    monkeypatch.setattr(_sandbox, "KIT", worker.parent)
    monkeypatch.setattr(_sandbox, "LIBRARIES", [*_sandbox.LIBRARIES, str(library)])
    monkeypatch.setenv("FIXTURE_TOKEN", "private")
    course.out.mkdir()
    secrets = [worker, course.out / "old.csv", course.submissions / "other/notes.txt"]
    secrets[1].touch()
    secrets += [course.paths["tiny"], history]
    course.hand_in("other", "notes.txt", b"")
    curious = f"""import os
seen = [os.path.exists(path) for path in {[str(path) for path in secrets]}]
writable = os.access({str(library)!r}, os.W_OK)
open("scratch.txt", "w").close()
raise ValueError(seen, writable, os.environ.get("FIXTURE_TOKEN"))"""
    course.hand_in("curious", "tiny.ipynb", course.solved(area=curious))
    course.grade(*([] if sandbox else ["--no-sandbox"]))
    expected = f"({[not sandbox] * 5}, {not sandbox}, None)"
    assert expected in course.page("feedback/curious.html").text


def test_memory_is_bounded_in_one_process_and_in_many(sandbox):
    forks = """import os, time
for _ in range(4):
    if os.fork() == 0:
        block = b"x" * 100 * 2**20
        break
time.sleep(600)"""
    with fresh_kernel(sandbox, megabytes=300) as run:
        assert run("b'x' * 400 * 2**20").error == "MemoryError"
        with pytest.raises(KernelLost, match="300 MB"):
            run(forks)


def fixture_wheel(folder, name):
    path = folder / f"{name}-1-py3-none-any.whl"
    files = {
        f"{name}.py": "",
        f"{name}-1.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        f"{name}-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        f"{name}-1.dist-info/RECORD": "",
    }
    files[f"{name}-1.dist-info/RECORD"] = "".join(f"{file},,\n" for file in files)
    with zipfile.ZipFile(path, "w") as archive:
        for file, text in files.items():
            archive.writestr(file, text)
    return path


def test_pip_never_changes_the_instructors_environment(tmp_path, monkeypatch):
    venv.create(tmp_path, symlinks=True)  # plays the instructor's
    (libraries,) = tmp_path.glob("lib/*/site-packages")
    (libraries / "rest.pth").write_text("\n".join(_sandbox.LIBRARIES), encoding="utf-8")
    with zipfile.ZipFile(fixture_wheel(tmp_path, "fixture_old")) as archive:
        archive.extractall(libraries)
    one, two = (
        fixture_wheel(tmp_path, name) for name in ("fixture_one", "fixture_two")
    )
    borrowed = [*_sandbox.LIBRARIES, str(libraries), str(tmp_path)]
    monkeypatch.setattr(_sandbox, "LIBRARIES", borrowed)
    before = sorted(libraries.glob("fixture*"))
    with fresh_kernel(False, seconds=600) as run:
        assert not run(f"import sys; assert sys.prefix != {sys.prefix!r}").error
        run(f"%pip install {one}")
        run(f"!{tmp_path}/bin/python -m pip install {two}")
        run("%pip uninstall -y fixture_old")
        assert not run("import fixture_old, fixture_one, fixture_two").error
        scratch = Path(run("print(sys.prefix)").outputs[0].content.strip())
    assert sorted(libraries.glob("fixture*")) == before
    assert not scratch.exists()


def test_with_no_sandbox_nothing_runs_unless_that_is_asked_for(
    course, monkeypatch, capsys
):
    course.hand_in("007", "tiny.ipynb", course.solved())
    monkeypatch.setenv("PATH", str(course.root))
    with pytest.raises(SystemExit, match="not installed.*--docker.*--no-sandbox"):
        course.run("grade", course.submissions)
    stand_in = course.root / "bwrap"
    stand_in.write_text("#!/bin/sh\necho no namespaces >&2; exit 1", encoding="utf-8")
    stand_in.chmod(0o755)
    with pytest.raises(SystemExit, match=r"cannot start \(no namespaces\)"):
        course.run("mark", course.submissions)
    assert not course.out.exists()
    course.grade("--no-sandbox")
    assert "NO SANDBOX" in capsys.readouterr().out


DOCKER = """#!{python}
import json, os, shutil, sys
from pathlib import Path

root, arguments = Path(__file__).parent, sys.argv[1:]
with (root / "calls").open("a") as log:
    print(json.dumps(arguments), file=log)
if arguments[0] == "build":
    shutil.copytree(arguments[-1], root / "image")
    print("sha256:fixture")
elif arguments[0] == "run":
    os.chdir(root / "image")
    os.execv(sys.executable, [sys.executable, *arguments[arguments.index("python") + 1 :]])
"""


def test_a_container_is_given_no_network_no_folder_and_no_solution(
    course, no_wheel, monkeypatch
):
    """A script stands in for Docker, and runs what the image would hold."""
    stand_in = course.root / "docker"
    stand_in.write_text(DOCKER.format(python=sys.executable), encoding="utf-8")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(course.root))
    course.hand_in("007", "tiny.ipynb", course.solved())
    course.grade("--docker")
    assert float(course.row("007")["automatic"]) == 7
    image = course.root / "image"
    held = {path.name for path in [*image.glob("*.*"), *image.glob("*/*.*")]}
    assert {name for name in held if not name.endswith(".whl")} == {
        "constraints.txt",
        "__init__.py",
        "_judge.py",
        "_wire.py",
        "_worker.py",
    }
    calls = [
        json.loads(line) for line in (course.root / "calls").read_bytes().splitlines()
    ]
    runs = [call for call in calls if call[0] == "run"]
    assert [call[-2] for call in runs] == ["assignments._worker", "assignments._judge"]
    for call in runs:
        assert (
            "--network none --read-only" in " ".join(call) and "sha256:fixture" in call
        )
        assert not {"-v", "--volume", "--mount", "--privileged"} & set(call)
        assert ["rm", "--force", call[call.index("--name") + 1]] in calls
