"""Install svmelm in a new environment outside the checkout, and use it as a reader would.

python scripts/check_install.py [--all | --only NOTEBOOK ...] [--git] [--python PATH]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LARGEST_WHEEL = 16_000_000  # bytes
# Between them: stored results, a bundled table, a user's file, sliders and solutions.
NOTEBOOKS = [
    "index.ipynb",
    "sample-size.ipynb",
    "your-own-data.ipynb",
    "solutions/kernels-solutions.ipynb",
]


def run(*command: str | Path, cwd: Path) -> None:
    print("$", *command, flush=True)
    if subprocess.run(command, cwd=cwd).returncode:
        sys.exit("The command above failed.")


def build_wheel(folder: Path) -> Path:
    """Build the sdist, and the wheel from that, so that both are tested."""
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    with zipfile.ZipFile(wheel) as zipped, tarfile.open(sdist) as tarred:
        for name in zipped.namelist() + tarred.getnames():
            if "assignments" in name.split("/"):
                sys.exit(f"An instructor's file was packaged: {name}")
    if (size := wheel.stat().st_size) > LARGEST_WHEEL:
        sys.exit(f"The wheel has {size:,} bytes, and may have {LARGEST_WHEEL:,}.")
    return wheel


def install(requirement: str, python: str, folder: Path) -> Path:
    """Make an environment, and return the folder of its programs."""
    environment = folder / "environment"
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    run(python, "-m", "venv", environment, cwd=folder)
    pip = [programs / "python", "-m", "pip", "install", "--quiet", "--no-compile"]
    run(*pip, requirement, cwd=folder)
    return programs


def check_commands(programs: Path, folder: Path) -> None:
    rows = [f"{i / 8};{(i / 8) ** 2}".replace(".", ",") for i in range(40)]
    table = "\n".join(["Länge;Fläche", *rows])
    (folder / "squares.csv").write_text(table, encoding="utf-8-sig")
    quick = ["--sizes", "20", "--repeats", "2", "--jobs", "2"]
    svmelm = programs / "svmelm"
    run(programs / "python", "-m", "svmelm", "--version", cwd=folder)
    run(svmelm, "compare", "squares.csv", *quick, "--out", "squares", cwd=folder)
    run(svmelm, "compare", "auto-mpg", *quick, "--out", "cars", cwd=folder)
    run(svmelm, "vc", "--hidden", "20", "--features", "1", "--trials", "2", cwd=folder)
    run(svmelm, "notebooks", "notebooks", cwd=folder)
    for out, target in [("squares", "Fläche"), ("cars", "mpg")]:
        report = (folder / out / "report.html").read_text(encoding="utf-8")
        results = (folder / out / "results.csv").read_text(encoding="utf-8")
        if target not in report or results.count("\nsvm,") != 2:
            sys.exit(f"The output in {out} is incomplete.")


def check_export(folder: Path) -> None:
    """The notebooks must be plain, hold their results and keep their solutions apart."""
    for path in folder.rglob("*.ipynb"):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        text = "".join("".join(c["source"]) for c in cells if c not in code)
        if re.search(r"```\{|\{[a-z:]+\}`", text):
            sys.exit(f"{path.name} holds a raw directive or role.")
        if code and "install_svmelm(" not in "".join(code[0]["source"]):
            sys.exit(f"{path.name} does not start by looking for the package.")
        chapter = path.parent == folder and len(code) > 1
        if chapter and not any(cell["outputs"] for cell in code):
            sys.exit(f"{path.name} holds no results.")
    if not any(folder.glob("solutions/*.ipynb")):
        sys.exit("No solutions were written.")


def run_notebooks(programs: Path, paths: list[Path], folder: Path) -> None:
    # Installed only now, so that it cannot hide a dependency that the commands lack.
    pip = [programs / "python", "-m", "pip", "install", "--quiet", "--no-compile"]
    run(*pip, "nbclient", "ipykernel", cwd=folder)
    for path in paths:
        run(programs / "jupyter-execute", "--timeout=600", path.name, cwd=path.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--all", action="store_true", help="run every notebook")
    which.add_argument(
        "--only",
        nargs="+",
        default=NOTEBOOKS,
        metavar="NOTEBOOK",
        help="run these, such as kernels.ipynb",
    )
    parser.add_argument(
        "--git", action="store_true", help="install the last commit from a git URL"
    )
    parser.add_argument(
        "--python",
        default=sys.executable,
        metavar="PATH",
        help="the interpreter to test",
    )
    arguments = parser.parse_args()
    python = shutil.which(arguments.python)
    if python is None:
        parser.error(f"there is no interpreter {arguments.python}")

    os.environ.pop("PYTHONPATH", None)
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # A kernel of the user's own, named python3, would run another environment.
        os.environ["JUPYTER_DATA_DIR"] = str(folder / "jupyter")
        source = f"git+{ROOT.as_uri()}" if arguments.git else str(build_wheel(folder))
        programs = install(source, os.path.abspath(python), folder)
        os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
        check_commands(programs, folder)
        book = folder / "notebooks"
        check_export(book)
        chosen = [book / name for name in arguments.only]
        every = sorted(book.rglob("*.ipynb"))
        run_notebooks(programs, every if arguments.all else chosen, folder)
    print("The installed package works.")


if __name__ == "__main__":
    main()
