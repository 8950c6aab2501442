"""Running chapters, several at once, and only when their results could have changed."""

import hashlib
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

import svmelm
from notebook_tools import frames
from notebook_tools.run import ONE_THREAD, run_notebook

N_KERNELS = min(os.cpu_count() or 1, 4)
KERNEL_SETTINGS = {"SVMELM_NO_WIDGETS": "1", "SVMELM_STRICT": "1", **ONE_THREAD}
READER_SETTINGS = {"SVMELM_NO_WIDGETS": "", "SVMELM_STRICT": ""}
# These leave no name behind that a chapter might use.
FRAMES = "\n__import__('notebook_tools.frames').frames"
AFTER_EXPLORE = f"{FRAMES}.display_frames()"
LAST_CELL = f"{FRAMES}.check_explorers_still_work()"


def execute(path: Path, *, figure_format: str = "png") -> NotebookNode:
    """The chapter with fresh outputs, every frame of its explorers included."""
    notebook = nbformat.read(path, as_version=4)
    explorers = [
        c for c in code_cells(notebook) if re.search(r"(?m)^explore\(", c.source)
    ]
    for cell in explorers:
        cell.source += AFTER_EXPLORE
    notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))
    try:
        run_notebook(
            notebook,
            folder=path.parent,
            environment=KERNEL_SETTINGS,
            figure_format=figure_format,
        )
    except (CellExecutionError, RuntimeError, TimeoutError) as error:
        raise RuntimeError(f"{path.name} failed.\n{error}") from None
    notebook.cells.pop()
    for cell in explorers:
        cell.source = cell.source.removesuffix(AFTER_EXPLORE)
        drawn = cell.outputs.pop().metadata
        cell.outputs[-1].metadata.update(drawn)
    return notebook


def execute_all(paths: list[Path], cache: Path) -> dict[Path, NotebookNode]:
    """The chapters with outputs for the site, from the cache where that is current."""
    cache.mkdir(parents=True, exist_ok=True)
    environment = fingerprint(Path(svmelm.__file__).parent)

    def current(path: Path) -> NotebookNode:
        notebook = nbformat.read(path, as_version=4)
        code = [cell.source for cell in code_cells(notebook)]
        key = hashlib.sha256(json.dumps([environment, code]).encode()).hexdigest()
        stored = cache / f"{path.stem}.{key}.ipynb"
        if not stored.exists():
            print(f"running {path.name}\n", end="", flush=True)
            unfinished = cache / f"{path.stem}.unfinished"
            nbformat.write(execute(path, figure_format="retina"), unfinished)
            for stale in cache.glob(f"{path.stem}.*.ipynb"):
                stale.unlink()
            unfinished.replace(stored)
        results = code_cells(nbformat.read(stored, as_version=4))
        for cell, result in zip(code_cells(notebook), results, strict=True):
            cell.outputs = result.outputs
        return notebook

    with ThreadPoolExecutor(N_KERNELS) as pool:
        return dict(zip(paths, pool.map(current, paths), strict=True))


def fingerprint(package: Path) -> str:
    """A hash of the package's code and data, this runner and every installed version."""
    versions = sorted(f"{item.name} {item.version}" for item in distributions())
    digest = hashlib.sha256(json.dumps(versions).encode())
    for path in [Path(__file__), Path(frames.__file__), *sorted(package.rglob("*"))]:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
