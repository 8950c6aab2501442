"""Students' Markdown, formulas and pictures as HTML that runs and fetches nothing."""

import base64
import hashlib
import html
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from assignments._notebook import IMAGE_TYPES, Output

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
# A file of any other kind, such as a web page, is stored as text.
KEPT_KINDS = (*PICTURES, ".pdf", ".heic", ".docx", ".odt", ".ipynb", ".7z", ".rar")
IMAGE_TAG = re.compile(r"""<img\b[^>]*?\bsrc=["']([^"']+)["'][^>]*>""", re.IGNORECASE)
DISPLAYED = re.compile(
    r"\$\$.+?\$\$|^\\begin\{(align|equation|gather)\*?\}.+?\\end\{\1\*?\}",
    re.DOTALL | re.MULTILINE,
)


class Store:
    """Pictures and attachments, as files beside the marking page, named by content."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def file(self, name: str, content: bytes) -> str:
        suffix = PurePosixPath(name.lower()).suffix
        stored = hashlib.sha256(content).hexdigest()[:20]
        path = self.folder / (stored + (suffix if suffix in KEPT_KINDS else ".txt"))
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return f"{self.folder.name}/{path.name}"

    def picture(self, output: Output) -> str:
        """Empty for what is no picture."""
        if output.kind in IMAGE_TYPES:
            with suppress(ValueError):
                content = base64.b64decode(output.content)
                return self.file(output.kind.replace("/", "."), content)
        return ""


@lru_cache(maxsize=10_000)
def _formula(tex: str, display: bool) -> str:
    # The converter has no `aligned`, and would number the lines of `align`.
    known = re.sub(r"\\(begin|end)\{align(ed)?\}", r"\\\1{align*}", tex)
    known = re.sub(r"\\[lr]Vert", r"\\|", known)  # or it stretches to the line's height
    try:
        math = convert_to_element(known, display="block" if display else "inline")
        for element in math.iter():
            element.text = element.text and html.unescape(element.text)
            for name in ("href", "style", "class", "id"):
                element.attrib.pop(name, None)
        return ElementTree.tostring(math, encoding="unicode", method="html")
    except Exception:  # the converter's errors have no common class
        return f"<code>{html.escape(tex)}</code>"


def _math(self: Any, tokens: list[Any], index: int, options: Any, env: Any) -> str:
    return _formula(tokens[index].content, tokens[index].type != "math_inline")


def _image(self: Any, tokens: list[Any], index: int, options: Any, env: Any) -> str:
    address = tokens[index].attrs["src"]
    if stored := env["find"](unquote(address)):
        template = Markup(
            '<a href="{0}"><img src="{0}" alt="A picture" loading="lazy"></a>'
        )
        return str(template.format(stored))
    return f"<mark>Picture not handed in: {html.escape(address[:200])}</mark>"


_MARKDOWN = MarkdownIt("js-default")  # with tables, and with HTML shown as text
_MARKDOWN.use(
    dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True
)
_MARKDOWN.add_render_rule("image", _image)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _MARKDOWN.add_render_rule(_rule, _math)


def typeset(
    text: str,
    store: Store | None = None,
    attachments: Mapping[str, Output] | None = None,
    beside: Mapping[str, bytes] | None = None,
) -> Markup:
    def find(address: str) -> str:
        if store is None:
            return ""
        if match := re.fullmatch(r"data:([\w/]+);base64,(.*)", address, re.DOTALL):
            return store.picture(Output(match[1], match[2]))
        if output := (attachments or {}).get(address.removeprefix("attachment:")):
            return store.picture(output)
        for name, content in (beside or {}).items():
            same = PurePosixPath(name).name == PurePosixPath(address).name
            if same and name.lower().endswith(PICTURES):
                return store.file(name, content)
        return ""

    def on_one_line(formula: re.Match[str]) -> str:
        # Or Markdown would find a list or a heading in a line that starts with + or =.
        return f"$${' '.join(formula[0].strip('$').split())}$$"

    text = DISPLAYED.sub(on_one_line, IMAGE_TAG.sub(r"![](<\1>)", text))
    return Markup(_MARKDOWN.render(text, {"find": find}))
