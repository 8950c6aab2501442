"""Download and launch buttons that lead to the plain export, not to the MyST sources."""

import shutil
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx
from sphinx.util import logging

import svmelm
from notebook_tools.book import read_book
from notebook_tools.install import wheel_name
from notebook_tools.plain import solutions_path, write_notebooks

ARCHIVE = "svmelm-notebooks"
PDF = "svmelm.pdf"


def export(app: Sphinx) -> None:
    folder = Path(app.outdir) / "notebooks"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        write_notebooks(read_book(Path(app.srcdir)), folder)
    except ValueError as error:  # go on, so that Sphinx can report its findings too
        logging.getLogger(__name__).warning(str(error))


def pack(app: Sphinx, error: Exception | None) -> None:
    """Put the wheel beside the notebooks, whose first cell looks for it there, and zip all."""
    folder = Path(app.outdir) / "notebooks"
    if error is not None or not folder.exists():
        return
    builder = WheelBuilder(str(Path(svmelm.__file__).parents[1]))
    (wheel,) = builder.build(directory=str(folder), versions=["standard"])
    if Path(wheel).name != wheel_name():
        logging.getLogger(__name__).warning(
            "The installed svmelm has another version than pyproject.toml: install it again."
        )
    shutil.make_archive(str(Path(app.outdir) / ARCHIVE), "zip", folder)


def link(text: str, url: str, icon: str, label: str) -> dict[str, str]:
    return {"type": "link", "text": text, "url": url, "icon": icon, "label": label}


def group(tooltip: str, icon: str, label: str, buttons: list[Any]) -> dict[str, Any]:
    return {
        "type": "group",
        "tooltip": tooltip,
        "icon": icon,
        "label": label,
        "buttons": buttons,
    }


def launch_links(address: str, branch: str, name: str) -> list[dict[str, str]]:
    """.binder/postBuild writes Binder's notebooks; the Pages workflow pushes Colab's."""
    repository = urlsplit(address).path.strip("/").removesuffix(".git")
    binder = f"https://mybinder.org/v2/gh/{repository}/{branch}?urlpath=lab/tree"
    colab = f"https://colab.research.google.com/github/{repository}/blob"
    return [
        link(text, f"{url}/notebooks/{name}.ipynb", "fas fa-play", "launch")
        for text, url in [("Binder", binder), ("Colab", colab)]
    ]


def add_buttons(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if context.get("page_source_suffix") != ".ipynb":
        return
    name = PurePosixPath(pagename).name
    options = app.config.html_theme_options
    if address := options["repository_url"]:
        links = launch_links(address, options["repository_branch"], name)
        context["header_buttons"].append(
            group("Run this page", "fas fa-rocket", "launch-buttons", links)
        )
    files = {"Notebook": f"{name}.ipynb", "Solutions": solutions_path(name)}
    downloads = [
        link(text, f"../notebooks/{file}", "fas fa-file-code", "download-notebook")
        for text, file in files.items()
        if (Path(app.outdir) / "notebooks" / file).exists()
    ]
    wheel = f"../notebooks/{wheel_name()}"
    downloads += [
        link(
            "All notebooks", f"../{ARCHIVE}.zip", "fas fa-file-zipper", "download-all"
        ),
        link("Package", wheel, "fas fa-box", "download-package"),
    ]
    if app.config.offer_pdf:
        downloads.append(link("PDF", f"../{PDF}", "fas fa-file-pdf", "download-book"))
    context["header_buttons"].append(
        group("Download", "fas fa-download", "download-buttons", downloads)
    )


def setup(app: Sphinx) -> None:
    app.add_config_value("offer_pdf", False, "html")  # scripts/build_pdf.py sets it
    app.connect("builder-inited", export)
    app.connect("build-finished", pack)
    app.connect("html-page-context", add_buttons, priority=600)  # after the theme's own
