"""The chapters as plain notebooks, for viewers that cannot render MyST."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

__all__ = ["export"]

_IN_THE_WHEEL = Path(__file__).with_name("chapters")
_CONVERTER = Path(__file__).parents[1] / "scripts" / "convert_chapters.py"


def export(directory: str | os.PathLike[str]) -> list[Path]:
    """Write the book as notebooks that JupyterLab, VS Code and Colab can show.

    They hold their results, and their numbers for theorems, equations, figures and
    exercises are those of the site. Start with ``index.ipynb``. Each chapter's worked
    solutions are a notebook of their own, in the subfolder ``solutions``.

    Parameters
    ----------
    directory : str or path
        Where to write; made if need be. A file that is already there is left as it is.

    Returns
    -------
    list of Path
        The files written, which leaves out those that were already there.

    Examples
    --------
    >>> import tempfile
    >>> from svmelm.notebooks import export
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     print(export(folder)[0].name, export(folder))
    index.ipynb []
    """
    if _IN_THE_WHEEL.is_dir():
        return _copy_new(_IN_THE_WHEEL, Path(directory))
    with TemporaryDirectory() as folder:  # in a checkout, the chapters may have changed
        fresh = Path(folder, "chapters")
        command = [sys.executable, str(_CONVERTER), str(fresh)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise ValueError(f"Cannot convert this checkout's chapters. {cause}")
        return _copy_new(fresh, Path(directory))


def _copy_new(source: Path, directory: Path) -> list[Path]:
    written = []
    for path in sorted(source.rglob("*.ipynb"), key=lambda p: (p.stem != "index", p)):
        copy = directory / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), copy.open("xb") as file:
            file.write(path.read_bytes())
            written.append(copy)
    return written
