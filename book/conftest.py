"""Settings for `pytest --nbval book`, which runs the chapters and compares their outputs."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

from booksite.execution import KERNEL_SETTINGS

collect_ignore = ["_ext"]

# Kernels inherit these.
os.environ.update(KERNEL_SETTINGS)
