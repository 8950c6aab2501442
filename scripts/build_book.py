"""Build the site into _build/html. Any warning fails the build."""

import argparse
import shutil
import sys
from pathlib import Path

from jupyter_book.sphinx import build_sphinx

ROOT = Path(__file__).resolve().parents[1]


def build(out: Path, *, execute: bool = True, offer_pdf: bool = False) -> Path:
    site = out.resolve() / "html"
    unfinished = site.with_suffix(".part")  # a failed build leaves the last site whole
    shutil.rmtree(unfinished, ignore_errors=True)
    failed = build_sphinx(
        ROOT,
        unfinished,
        noconfig=True,
        path_config=ROOT / "book/_config.yml",
        confoverrides={
            "external_toc_path": (ROOT / "book/_toc.yml").as_posix(),
            "latex_individualpages": False,
            "run_chapters": execute,
            "offer_pdf": offer_pdf,
        },
        freshenv=True,
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    if failed:
        sys.exit("The build failed; the messages above say why.")
    if (site / ".buildinfo").exists():  # an earlier site, whose pages must not stay
        shutil.rmtree(site)
    shutil.copytree(unfinished, site, dirs_exist_ok=True)
    shutil.rmtree(unfinished)
    return site


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--no-execute",
        action="store_true",
        help="use the committed outputs; explorers then show one frame and no sliders",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=ROOT / "_build",
        metavar="DIR",
        help="write DIR/html instead of _build/html",
    )
    arguments = parser.parse_args()
    site = build(arguments.out, execute=not arguments.no_execute)
    print(f"Open {site / 'index.html'}")
