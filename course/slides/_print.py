"""Print the slides in Chromium, and find those that a room could not read."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from slides._lectures import Lecture


def open_slides(page: Page, file: Path, *, printing: bool) -> None:
    page.goto(file.resolve().as_uri() + ("?print-pdf" if printing else ""), timeout=0)
    page.evaluate("window.slidesReady")


def find_faults(page: Page) -> list[str]:
    """A line for each formula that fails and each visible slide that is too full."""
    script = Path(__file__).resolve().parent / "page" / "faults.js"
    return page.evaluate(script.read_text(encoding="utf-8"))


def print_lectures(lectures: list[Lecture], out: Path) -> Iterator[str]:
    """Write a PDF beside each lecture's page, and yield the faults of its slides."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        for lecture in lectures:
            open_slides(page, out / f"{lecture.name}.html", printing=True)
            yield from find_faults(page)
            page.pdf(
                path=out / f"{lecture.name}.pdf",
                prefer_css_page_size=True,
                print_background=True,
                outline=True,
                tagged=True,
            )
        browser.close()
