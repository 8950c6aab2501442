"""The first cell, with a real pip, where an older svmelm is installed."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from notebook_tools.install import install_cell
from svmelm import __version__


def make_wheel(folder, version, code):
    """Stand in for the package, with one room and no dependencies."""
    path, info = (
        folder / f"svmelm-{version}-py3-none-any.whl",
        f"svmelm-{version}.dist-info",
    )
    files = {
        "svmelm/__init__.py": code,
        "svmelm/room.py": f"release = {version!r}",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: svmelm\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    with zipfile.ZipFile(path, "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
        wheel.writestr(f"{info}/RECORD", "".join(f"{name},,\n" for name in files))
    return path


@pytest.fixture
def run(tmp_path):
    """Run code in a new environment that holds 0.1.0, beside today's wheel."""
    pip = pytest.importorskip("pip")
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True
    )
    python = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    shutil.copytree(pip.__path__[0], tmp_path / "tools" / "pip")
    variables = {"PYTHONPATH": str(tmp_path / "tools"), "PIP_NO_INDEX": "1"}

    def run(*arguments):
        return subprocess.run(
            [python, *arguments],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            encoding="utf-8",
        )

    run("-m", "pip", "install", make_wheel(tmp_path, "0.1.0", "")).check_returncode()
    make_wheel(tmp_path, __version__, f"__version__ = {__version__!r}")
    return run


def test_an_older_package_is_replaced_even_if_already_imported(run):
    show = "import svmelm.room; print(svmelm.room.release)"
    done = run("-c", "\n".join([show, install_cell(""), show]))
    assert done.stdout.split() == ["0.1.0", __version__], done.stderr


def test_an_older_copy_that_hides_the_new_one_is_named(run, tmp_path):
    (tmp_path / "svmelm").mkdir()
    (tmp_path / "svmelm" / "__init__.py").touch()
    assert (
        "a folder called svmelm" in run("-c", install_cell("")).stderr.splitlines()[-1]
    )
