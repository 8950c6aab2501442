"""Where a notebook runs: a Python environment of its own, walled off from the rest."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import uuid
import venv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import matplotlib
import psutil

import svmelm
from notebook_tools.run import ONE_THREAD

KIT = Path(__file__).resolve().parent
PACKAGE = Path(svmelm.__file__).resolve().parent
LIBRARIES = [
    each for each in sys.path if each.endswith(("site-packages", "dist-packages"))
]
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
ISOLATION = "--unshare-all --cap-drop ALL --new-session --die-with-parent --as-pid-1"
CONTAINER = (
    "docker run --rm --interactive --network none --read-only --tmpfs /tmp --user 65534"
    " --cap-drop ALL --security-opt no-new-privileges --pids-limit 256 --log-driver none"
)
NOBODY = 65534
VARIABLES = ONE_THREAD | {
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PIP_NO_INDEX": "1",
}


@dataclass(frozen=True)
class Limits:
    seconds: float = 60  # for each cell
    megabytes: int = 2048
    sandbox: Literal["bubblewrap", "docker", "nobody", "none"] = "bubblewrap"
    image: str = ""  # Docker's
    private: tuple[Path, ...] = ()  # to be hidden even if it lies in a visible folder


def _bubblewrap(scratch: Path | None, private: tuple[Path, ...]) -> list[str]:
    """A command prefix that shows the system, Python and svmelm, all read-only."""
    base = Path(sys._base_executable)  # type: ignore[attr-defined]
    python = [sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)]
    python += [str(base.parent), str(base.resolve().parent)]  # it may be a link
    visible = {Path(each) for each in (*SYSTEM, *python, *LIBRARIES)} | {PACKAGE}
    visible = {path for path in visible if path.exists() and path != Path("/")}
    # A path can be seen under each visible folder that holds it, by any name.
    hidden = {
        folder / path.resolve().relative_to(folder.resolve())
        for path in (KIT.parents[1], KIT.parent, KIT, *private)
        for folder in visible
        if path.exists() and folder.resolve() in path.resolve().parents
    } - visible
    command = ["bwrap", *ISOLATION.split(), "--proc", "/proc", "--dev", "/dev"]
    covers = []
    for path in sorted(visible | hidden):  # a folder comes before what it holds
        if path in visible:
            command += ["--ro-bind", str(path), str(path)]
        elif path.is_dir():
            command += ["--tmpfs", str(path)]
            covers.append(str(path))
        else:
            command += ["--ro-bind", os.devnull, str(path)]
    if scratch:
        for target in ("/tmp", "/dev/shm"):
            position = command.index("--ro-bind")
            command[position:position] = ["--bind", str(scratch / "tmp"), target]
        command += ["--bind", str(scratch), str(scratch)]
    # What bubblewrap makes is held in memory, which a notebook could otherwise fill.
    for folder in (*covers, "/dev", "/"):
        command += ["--remount-ro", folder]
    return command


def require_bubblewrap() -> None:
    problem = "is not installed"
    if shutil.which("bwrap"):
        command = [*_bubblewrap(None, ()), sys.executable, "-S", "-c", ""]
        trial = subprocess.run(
            command, capture_output=True, text=True, errors="replace"
        )
        if not trial.returncode:
            return
        problem = f"cannot start ({trial.stderr.strip()})"
    raise ValueError(
        f"the students' code needs a sandbox, and bubblewrap {problem}. On Linux, "
        "install it. Anywhere, start Docker and add --docker. With --no-sandbox a "
        "notebook can read the solutions, change marks and reach all your files"
    )


def copy_programs(folder: Path) -> None:
    """All of the kit that a sandbox may see."""
    (folder / "assignments").mkdir()
    for name in ("__init__.py", "_wire.py", "_worker.py", "_judge.py"):
        shutil.copy(KIT / name, folder / "assignments")


def _furnish(scratch: Path) -> tuple[str, dict[str, str]]:
    """Return the Python and the variables for a process in this empty folder.

    The notebook's Python borrows the instructor's libraries, but it is a virtual
    environment in that folder, so that is all that pip can change.
    """
    places = {"base": str(scratch / "python"), "platbase": str(scratch / "python")}
    paths = sysconfig.get_paths("venv", vars=places)
    venv.create(places["base"], symlinks=os.name != "nt")
    python = str(Path(paths["scripts"], "python.exe" if os.name == "nt" else "python"))
    borrowed = "\n".join([str(PACKAGE.parent), *LIBRARIES])
    Path(paths["purelib"], "borrowed.pth").write_text(borrowed, encoding="locale")
    home = scratch / "home"
    for folder in (home, scratch / "tmp", scratch / "work"):
        folder.mkdir()
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, home)
    copy_programs(Path(paths["purelib"]))

    needed = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH")
    variables = {name: os.environ[name] for name in needed if name in os.environ}
    programs = [paths["scripts"], sysconfig.get_path("scripts"), os.environ["PATH"]]
    variables |= VARIABLES | {
        "PATH": os.pathsep.join(programs),
        "VIRTUAL_ENV": places["base"],
        "PIP_PYTHON": python,  # also for the instructor's own pip, reached by !pip
    }
    for name in ("HOME", "USERPROFILE", "APPDATA", "MPLCONFIGDIR"):
        variables[name] = str(home)
    for name in ("TMPDIR", "TEMP", "TMP"):
        variables[name] = str(scratch / "tmp")
    return python, variables


def family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [*process.children(recursive=True), process]
    except psutil.Error:
        return []


def _end(process: psutil.Popen) -> None:
    members = family(process)
    with suppress(psutil.Error):
        process.wait(1)
    for member in members:
        with suppress(psutil.Error):
            member.kill()
    process.wait()
    process.stderr.close()


@contextmanager
def launch(program: str, limits: Limits) -> Iterator[psutil.Popen]:
    """Start `_worker` or `_judge`, and leave nothing of it behind."""
    options: dict[str, Any] = dict.fromkeys(
        ["stdin", "stdout", "stderr"], subprocess.PIPE
    )
    with ExitStack() as stack:
        if limits.sandbox == "docker":
            name = f"svmelm-{uuid.uuid4().hex}"
            command = [*CONTAINER.split(), "--name", name]
            command += [f"--env={key}={value}" for key, value in VARIABLES.items()]
            command += [f"--memory={limits.megabytes}m", limits.image, "python"]
            remove = ["docker", "rm", "--force", name]  # it outlives a killed client
            stack.callback(subprocess.run, remove, capture_output=True)
        else:
            folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            scratch = Path(stack.enter_context(folder)).resolve()
            python, options["env"] = _furnish(scratch)
            command, options["cwd"] = [python], scratch / "work"
        if limits.sandbox == "bubblewrap":
            command[:0] = _bubblewrap(scratch, limits.private)
        elif limits.sandbox == "nobody":
            for path in (scratch, *scratch.rglob("*")):
                os.lchown(path, NOBODY, NOBODY)
            options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        command += ["-m", f"assignments.{program}", str(limits.megabytes * 2**20)]
        # In a session of its own, or Ctrl-C would count as the student's crash.
        process = psutil.Popen(command, start_new_session=True, **options)
        stack.callback(_end, process)
        yield process
