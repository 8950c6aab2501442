"""The first cell of a notebook that a student downloads, which installs the package."""

from urllib.parse import urlsplit

from svmelm import __version__

_CELL = """\
# Installs the book's package where it is missing, as on Colab, or too old.
import importlib
import subprocess
import sys
from pathlib import Path


def has_svmelm(needed):
    try:
        found = getattr(importlib.import_module("svmelm"), "__version__", "0")
    except ImportError:
        found = "0"
    if [*map(int, found.split("."))] >= [*map(int, needed.split("."))]:
        return True
    # Forget the old version, so that the next import reads the files again.
    for name in [name for name in sys.modules if name.split(".")[0] == "svmelm"]:
        del sys.modules[name]
    importlib.invalidate_caches()
    return False


def install_svmelm(wheel, site):
    needed = wheel.split("-")[1]
    # The second look finds a version that was installed after this kernel's import.
    if has_svmelm(needed) or has_svmelm(needed):
        return
    nearby = [path for path in (Path(wheel), Path("..", wheel)) if path.exists()]
    advice = (
        f"This notebook needs the file {wheel}. Get it from the book's site "
        "(Download, then Package), put it beside the notebook, and run this cell "
        "again. On Colab, upload it with the folder icon at the left."
    )
    if not nearby and not site:
        raise ModuleNotFoundError(advice)
    source = str(nearby[0]) if nearby else f"{site}/notebooks/{wheel}"
    command = [sys.executable, "-m", "pip", "install", "--quiet", source]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        problem = f"pip could not install {source}:\\n{pip.stderr}"
        raise ModuleNotFoundError(problem if nearby else problem + advice)
    importlib.invalidate_caches()
    if not has_svmelm(needed):
        raise ImportError(
            f"pip installed svmelm {needed}, but Python does not find it. Restart the "
            "kernel. If that fails, a folder called svmelm, beside this notebook or on "
            "PYTHONPATH, is hiding it."
        )


"""


def wheel_name() -> str:
    return f"svmelm-{__version__}-py3-none-any.whl"


def site_address(repository: str) -> str:
    """Where GitHub Pages serves ``https://github.com/OWNER/NAME``, or "" for no address."""
    if not repository:
        return ""
    owner, _, name = urlsplit(repository).path.strip("/").partition("/")
    host, name = f"{owner.lower()}.github.io", name.removesuffix(".git")
    return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"


def install_cell(repository: str) -> str:
    """Code that takes the wheel from the notebook's folder, the one above, or the site."""
    return f'{_CELL}install_svmelm("{wheel_name()}", "{site_address(repository)}")'
