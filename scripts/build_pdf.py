"""Build the site, print it to _build/svmelm.pdf, and offer that in its Download menu.

This uses the Chromium on PATH, or Playwright's own.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from build_book import ROOT, build

COLOPHON = """This is the printed form of an executable book. Code that only draws a figure
is left out, and a figure with sliders shows its first frame; the site and the notebooks
have both. Worked solutions are at the back."""


@dataclass
class Chapter:
    name: str
    part: str
    article: Tag

    @property
    def title(self) -> str:
        return self.article.h1.get_text()


def read_page(page: Path) -> BeautifulSoup:
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")


def read_chapters(site: Path) -> Iterator[Chapter]:
    toc = yaml.safe_load((ROOT / "book/_toc.yml").read_text(encoding="utf-8"))
    for part in [{"caption": "", "chapters": [{"file": toc["root"]}]}, *toc["parts"]]:
        for entry in part["chapters"]:
            page = site / f"{entry['file']}.html"
            article = read_page(page).select_one("article.bd-article")
            unfold(article)
            relink(article, page)
            yield Chapter(page.stem, part["caption"], article)


def unfold(article: Tag) -> None:
    """Drop what needs a screen, and open what was folded."""
    screen_only = ".headerlink, .toctree-wrapper, .sliders, .cell:has(figure) > details"
    for tag in article.select(f"{screen_only}, summary, style"):
        tag.extract()
    for details in article.select("details"):
        details.unwrap()
    for link in article.select("dt a.source"):
        link.extract()
    for link in article.select("a.source"):  # the package's code is not printed
        module = Path(urlsplit(link["href"]).path).stem
        link.insert_after(f" (in {module})")
        link.unwrap()


def relink(article: Tag, page: Path) -> None:
    """Keep ids unique and links working when all pages become one."""
    for proof in article.select("#proof"):
        proof["class"] = "argument"
    for tag in article.select("[id]"):
        tag["id"] = f"{page.stem}.{tag['id']}"
    article["id"] = page.stem
    for image in article.select("img"):
        image["src"] = urljoin(page.as_uri(), image["src"])
    for link in article.select("a[href]"):
        url = urlsplit(urljoin(page.as_uri(), link["href"]))
        if url.scheme == "file":
            target = [Path(url.path).stem, url.fragment]
            link["href"] = "#" + ".".join(filter(None, target))


def take_solutions(chapters: list[Chapter]) -> Chapter:
    """Move the solutions to the back, where a reader does not see them by accident."""
    back = BeautifulSoup(
        '<article id="solutions"><h1>Solutions</h1></article>', "html.parser"
    )
    for chapter in chapters:
        solutions = chapter.article.select("div.solution")
        if solutions:
            back.article.append(back.new_tag("h2", string=chapter.title))
        for solution in solutions:
            exercise = solution.find_previous("div", class_="exercise")
            number = exercise.select_one(".caption-number").get_text()
            title = solution.select_one(".admonition-title")
            title.clear()
            title.append(back.new_tag("a", href=f"#{exercise['id']}", string=number))
            back.article.append(solution.extract())
    return Chapter("solutions", chapters[-1].part, back.article)


def contents(chapters: list[Chapter]) -> str:
    def line(kind: str, target: str, heading: Tag) -> str:
        title = heading.decode_contents()
        return f'<a class="{kind}" href="#{target}"><span>{title}</span><b>0</b></a>'

    lines, part = [], ""
    for chapter in chapters:
        if chapter.part != part:
            part = chapter.part
            lines.append(f'<p class="part">{escape(part)}</p>')
        lines.append(line("chapter", chapter.name, chapter.article.h1))
        for heading in chapter.article.select("section > h2:has(.section-number)"):
            lines.append(line("section", heading.parent["id"], heading))
    return f"<nav><h1>Contents</h1>{''.join(lines)}</nav>"


def one_page(site: Path) -> str:
    chapters = list(read_chapters(site))
    chapters.append(take_solutions(chapters))
    running_heads = []
    for chapter in chapters:
        chapter.article["style"] = f"page: {chapter.name}"
        head = f'@top-left {{ content: "{chapter.title}" }}'
        running_heads.append(f"@page {chapter.name} {{ {head} }}")
    # The site's own MathJax, which is local unless npm was missing.
    notation = site / "book" / "notation.html"
    mathjax = read_page(notation).select_one('script[src*="mathjax"]')["src"]
    config = yaml.safe_load((ROOT / "book/_config.yml").read_text(encoding="utf-8"))
    return f"""<!DOCTYPE html>
<html lang="en-GB" data-theme="light"><meta charset="utf-8"><title>{config["title"]}</title>
<link rel="stylesheet" href="{(site / "_static" / "pygments.css").as_uri()}">
<link rel="stylesheet" href="{(site / "_static" / "print.css").as_uri()}">
<style>{"".join(running_heads)}</style>
<script>MathJax = {{
  svg: {{ fontCache: "none" }},
  options: {{
    processHtmlClass: "math",
    enableMenu: false,
    menuOptions: {{ settings: {{ assistiveMml: false }} }},
  }},
}};</script>
<script src="{urljoin(notation.as_uri(), mathjax)}"></script>
<header><p class="title">{config["title"]}</p><p>By {config["author"]}</p>
<p class="colophon">{COLOPHON} Text under CC BY 4.0, code under the MIT licence.</p></header>
{contents(chapters)}{"".join(str(chapter.article) for chapter in chapters)}"""


def print_book(site: Path, pdf: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        source = Path(folder) / "book.html"
        source.write_text(one_page(site), encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.goto(source.as_uri(), timeout=0)
        page.evaluate("MathJax.startup.promise")
        if raw := page.locator(".math:not(:has(mjx-container))").count():
            sys.exit(f"MathJax left {raw} formulas as TeX, so no PDF was written.")
        options = {"prefer_css_page_size": True, "print_background": True}

        # Chromium cannot refer to a page's number, so print once to learn the numbers.
        page.pdf(path=Path(folder) / "draft.pdf", **options)
        draft = PdfReader(Path(folder) / "draft.pdf")
        numbers = {
            "#" + name.lstrip("/"): draft.get_destination_page_number(target) + 1
            for name, target in draft.named_destinations.items()
        }
        page.evaluate(
            """numbers => document.querySelectorAll("nav > a").forEach(
                link => link.lastChild.textContent = numbers[link.hash])""",
            numbers,
        )
        page.pdf(path=pdf, outline=True, tagged=True, **options)
        browser.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--site",
        type=Path,
        metavar="DIR",
        help="print a site that is already built, such as _build/html, and leave it as it is",
    )
    parser.add_argument("--out", type=Path, default=ROOT / "_build" / "svmelm.pdf")
    arguments = parser.parse_args()
    if arguments.site:
        print_book(arguments.site.resolve(), arguments.out)
    else:
        site = build(ROOT / "_build", offer_pdf=True)
        print_book(site, arguments.out)
        shutil.copy(arguments.out, site / "svmelm.pdf")
    print(f"Wrote {arguments.out}")
