"""Playgrounds on the site: a still picture, which the package's script brings to life."""

from html import escape
from pathlib import Path
from typing import Any

import matplotlib as mpl
from sphinx.application import Sphinx

from build_playgrounds import page_script
from svmelm.display import use_style
from svmelm.display._playground.stills import still


def playground_html(name: str, preset: str, alt: str, site: Path) -> str:
    picture = f"_images/playground-{name}-{preset}.png"
    (site / "_images").mkdir(parents=True, exist_ok=True)
    with mpl.rc_context():
        use_style()
        (site / picture).write_bytes(still(name, preset, dpi=220))  # sharp in the PDF
    return (
        f'<div class="playground" data-name="{name}" data-preset="{preset}">'
        f'<img src="../{picture}" alt="{escape(alt)}" width="704" height="429"></div>'
    )


def write_script(app: Sphinx) -> None:
    static = Path(app.outdir) / "_static"
    static.mkdir(parents=True, exist_ok=True)
    (static / "playground.js").write_text(page_script(), encoding="utf-8")


def add_script(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if '<div class="playground"' in context.get("body", ""):
        app.add_js_file("playground.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_script)
    app.connect("html-page-context", add_script)
