"""Puts the chapters into the wheel as plain notebooks, so that readers need no converter."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PlainNotebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a checkout converts its chapters when asked
            build_data["dependencies"] += self.config["dependencies"]
            return
        root = Path(self.root)
        sys.path[:0] = [str(root), str(root / "scripts")]
        from notebook_tools.book import read_book
        from notebook_tools.plain import write_notebooks

        self.folder = TemporaryDirectory()
        write_notebooks(read_book(root), Path(self.folder.name))
        build_data["force_include"][self.folder.name] = "svmelm/chapters"

    def finalize(self, version: str, build_data: dict[str, Any], artifact: str) -> None:
        if version != "editable":
            self.folder.cleanup()
