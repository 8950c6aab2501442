"""The sandbox for macOS and Windows: a container for each notebook, with no mounts."""

import subprocess
import tempfile
from pathlib import Path

from assignments._release import build_wheel, pinned_versions
from assignments._sandbox import KIT, copy_programs


def build_image() -> str:
    """Return the id of an image of Python, the libraries and svmelm, and no solution."""
    print("Building the image for grading. The first time, this takes some minutes.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build_wheel(folder)
        copy_programs(folder)
        (folder / "constraints.txt").write_text(pinned_versions(), encoding="utf-8")
        command = ["docker", "build", "--quiet", "--tag", "svmelm-grading"]
        command += ["--file", str(KIT / "templates/Dockerfile"), name]
        built = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if built.returncode:
        raise ValueError("Docker could not build the image. Is it running?")
    return built.stdout.strip()
