"""Lectures as a folder of web pages that needs no network."""

import re
import shutil
from html import escape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from build_playgrounds import page_script
from slides._lectures import Lecture
from slides._pictures import ROOT, find_picture

PAGE = Path(__file__).resolve().parent / "page"
MODULES = ROOT / "node_modules"
LIBRARIES = {
    "reveal.js": [
        "dist/reveal.js",
        "dist/reveal.css",
        "dist/plugin/notes.js",
        "LICENSE",
    ],
    "mathjax": ["es5/tex-svg-full.js", "LICENSE"],
    "@expo-google-fonts/arimo": [
        "400Regular/Arimo_400Regular.ttf",
        "400Regular_Italic/Arimo_400Regular_Italic.ttf",
        "700Bold/Arimo_700Bold.ttf",
        "700Bold_Italic/Arimo_700Bold_Italic.ttf",
        "LICENSE_FONT",
    ],
    "@expo-google-fonts/cousine": ["400Regular/Cousine_400Regular.ttf", "LICENSE_FONT"],
}
DISPLAYED = re.compile(r"^[ >]*\$\$.+?\$\$ *$", re.MULTILINE | re.DOTALL)
PUNCTUATED = re.compile(r'<span class="math inline">[^<]*</span>[,.:;?)]+')


def _formula(tex: str, options: dict[str, bool]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "typographer": True})
    .enable(["table", "smartquotes"])
    .use(dollarmath_plugin, renderer=_formula, allow_labels=False)
)


def as_html(text: str) -> Markup:
    def set_apart(formula: re.Match[str]) -> str:
        # Markdown would read a formula straight under a line as part of that line.
        margin = formula[0].partition("$")[0]
        return f"{margin}\n{formula[0]}\n{margin}"

    html = MARKDOWN.render(DISPLAYED.sub(set_apart, text))
    # A line could otherwise break between a formula and its comma.
    return Markup(PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', html))


def _copy_libraries(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for library, files in LIBRARIES.items():
        if not (MODULES / library).is_dir():
            raise FileNotFoundError(f"{library} is missing: run `npm ci` in {ROOT}")
        folder = out / Path(library).name
        folder.mkdir(exist_ok=True)
        for file in files:
            shutil.copy(MODULES / library / file, folder)
    for file in ("slides.css", "slides.js"):
        shutil.copy(PAGE / file, out)
    (out / "playground.js").write_text(page_script(), encoding="utf-8")


def write_pages(lectures: list[Lecture], out: Path) -> None:
    """Write each lecture's slides and notes. A missing picture leaves `out` as it was."""
    pictures = {
        slide.place: find_picture(slide, lecture.path.parent)
        for lecture in lectures
        for slide in lecture.slides
        if slide.picture
    }
    _copy_libraries(out / "static")
    (out / "pictures").mkdir(exist_ok=True)
    for picture in pictures.values():
        (out / "pictures" / picture.file).write_bytes(picture.content)
    for lecture in lectures:
        for template, ending in [("slides.html", ""), ("notes.html", "-notes")]:
            page = _render(template, lecture=lecture, pictures=pictures)
            (out / f"{lecture.name}{ending}.html").write_text(page, encoding="utf-8")


def write_index(lectures: list[Lecture], out: Path) -> None:
    """List those of the lectures that are in `out`, from this build or an earlier one."""
    built = [lecture for lecture in lectures if (out / f"{lecture.name}.html").exists()]
    printed = {path.stem for path in out.glob("*.pdf")}
    page = _render("index.html", lectures=built, printed=printed)
    (out / "index.html").write_text(page, encoding="utf-8")


def _render(template: str, **values: object) -> str:
    templates = Environment(
        loader=FileSystemLoader(PAGE), autoescape=True, undefined=StrictUndefined
    )
    templates.filters["markdown"] = as_html
    templates.filters["line"] = lambda text: Markup(MARKDOWN.renderInline(text))
    return templates.get_template(template).render(values)
