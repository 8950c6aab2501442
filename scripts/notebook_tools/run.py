"""Running a trusted notebook. This needs nbclient, from the extra `book` or `teach`."""

import asyncio
import os
from collections.abc import Mapping
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("MKL", "OMP", "OPENBLAS")}
ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"  # Apple's Accelerate


def run_notebook(
    notebook: NotebookNode,
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    figure_format: str = "png",
) -> None:
    """Fill in the notebook's outputs. A cell that fails raises `CellExecutionError`."""
    client = NotebookClient(
        notebook,
        # This environment's kernel, whatever else is registered as "python3".
        km=AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
        timeout=600,
        record_timing=False,
        store_widget_state=False,  # saved widget state breaks other viewers
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder or "")}},
        extra_arguments=[
            f"--InlineBackend.figure_formats={figure_format}",
            "--IPKernelApp.log_level=ERROR",
            "--HistoryManager.enabled=False",
        ],
    )
    variables = {**os.environ, **ONE_THREAD, **(environment or {})}
    # Windows would otherwise give a Proactor loop, on which pyzmq cannot wait.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(client.async_execute(env=variables, cleanup_kc=True))
