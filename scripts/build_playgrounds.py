"""Write playground.js, and a plain page that shows all the playgrounds with it."""

import argparse
from pathlib import Path

from svmelm.display._playground.presets import presets
from svmelm.display._playground.script import linked

HEAD = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>Playgrounds</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<script src="playground.js"></script>
"""
PAGE = """
const start = () => document.querySelectorAll(".playground").forEach(mount);
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
"""


def page_script() -> str:
    """A script that starts every element of class `playground` on its page."""
    return f'(() => {{\n"use strict";\n{linked()}{PAGE}}})();\n'


def write_page(folder: Path) -> Path:
    """Write playground.js, and an index.html that holds every playground."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "playground.js").write_text(page_script(), encoding="utf-8")
    elements = [
        f'<div class="playground" data-name="{name}"></div>' for name in presets()
    ]
    page = folder / "index.html"
    page.write_text(HEAD + "<br>\n".join(elements), encoding="utf-8")
    return page


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="DIR")
    print(f"Open {write_page(parser.parse_args().out)}")
