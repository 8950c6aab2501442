"""MyST prose as plain Markdown, with references and citations resolved."""

import re

from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

from notebook_tools.book import EQUATION, GENERATED_PAGES, NUMBERED, Block, Book
from notebook_tools.install import site_address

_ROLE = re.compile(r"\{(?P<role>[a-z][\w:-]*)\}`(?P<content>[^`]+)`")
_SOURCE_LINK = re.compile(r"\[([^\[\]]+)\]\(\.\./(svmelm/[\w/]+)\.py(?:#([\w.]+))?\)")


class Prose:
    """Converts the prose of one notebook, and remembers what that notebook cites."""

    def __init__(self, book: Book, page: str, *, in_solutions: bool = False) -> None:
        self.book = book
        self.page = page
        self.in_solutions = in_solutions
        self.cited: set[str] = set()

    def block(self, block: Block) -> str:
        if block.kind == "listing":
            return block.body
        body, title = self.text(block.body), self.text(block.argument)
        if block.kind == "text":
            return body
        if block.kind in NUMBERED:
            name = self.name(block.label) + (f": {title}" if title else "")
            if block.kind == "exercise":
                return f"### {name}\n\n{body}"
            return _set_off(f"**{name}**\n\n{body}")
        if block.kind == "prf:proof":
            return f"*Proof.* {body}\n\n∎"
        if block.kind == "note":
            return _set_off(f"**Note**\n\n{title}\n{body}")
        if block.kind == "admonition" and title == "Answers":
            return f"<details><summary>Answers</summary>\n\n{body}\n\n</details>"
        if block.kind == "admonition":
            answer = f"<details><summary>Answer</summary>\n\n{body}\n\n</details>"
            return _set_off(f"{title}\n\n{answer}")
        raise ValueError(f"{self.page}: the export has no directive {block.kind!r}.")

    def text(self, markdown: str) -> str:
        markdown = _SOURCE_LINK.sub(_name_the_source, markdown)
        return _ROLE.sub(self.role, EQUATION.sub(self.equation, markdown))

    def equation(self, match: re.Match[str]) -> str:
        if not match["label"]:
            return match[0]
        number = self.book.targets[match["label"]].number
        return f"$${match['tex'].rstrip()} \\tag{{{number}}}\n$$"

    def role(self, match: re.Match[str]) -> str:
        role, content = match["role"], " ".join(match["content"].split())
        if role in ("cite:t", "cite:p"):
            works = [self.cite(key.strip()) for key in content.split(",")]
            if role == "cite:t":
                return ", ".join(f"{who} ({year})" for who, year in works)
            return "(" + "; ".join(f"{who}, {year}" for who, year in works) + ")"
        explicit = re.fullmatch(r"(.+?) *<(.+)>", content)
        text, label = explicit.groups() if explicit else ("", content)
        if role == "doc" and label in self.book.pages:
            return self.link(text or self.book.pages[label].title, label)
        if role in ("eq", "numref", "prf:ref", "ref") and label in self.book.targets:
            target = self.book.targets[label]
            anchor = f"#cell-id={target.cell}"
            return self.link(text or self.name(label), target.page, anchor)
        raise ValueError(f"{self.page}: the export cannot resolve {match[0]}.")

    def name(self, label: str) -> str:
        target = self.book.targets[label]
        if target.word == "Equation":
            return f"({target.number})"
        return f"{target.word} {target.number}"

    def link(self, text: str, page: str, anchor: str = "") -> str:
        if page == self.page:
            return text
        if page not in GENERATED_PAGES:
            return f"[{text}]({'../' if self.in_solutions else ''}{page}.ipynb{anchor})"
        if site := site_address(self.book.address):
            return f"[{text}]({site}/book/{page}.html)"
        return f"{text} (on the book's site)"

    def cite(self, key: str) -> tuple[str, str]:
        if key not in self.book.bibliography.entries:
            raise ValueError(f"{self.page}: references.bib has no entry {key!r}.")
        self.cited.add(key)
        entry = self.book.bibliography.entries[key]
        names = [
            str(Text.from_latex(" ".join(person.prelast_names + person.last_names)))
            for person in entry.persons.get("author") or entry.persons["editor"]
        ]
        who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
        return who, entry.fields["year"]

    def references(self) -> str:
        entries = [self.book.bibliography.entries[key] for key in sorted(self.cited)]
        lines = [
            f"- {entry.text.render_as('text')}"
            for entry in Style().format_entries(entries)
        ]
        return "## References\n\n" + "\n".join(lines) if lines else ""


def _name_the_source(link: re.Match[str]) -> str:
    """A notebook has no file to link to, so give the name that an import would use."""
    text, path, name = link.groups()
    module = path.removesuffix("/__init__").replace("/", ".")
    if name is None or text == f"`{name}`":
        return f"{text} (in `{module}`)"
    return f"{text} (`{name}` in `{module}`)"


def _set_off(markdown: str) -> str:
    # Markdown's own ">" would end up inside formulas of several lines.
    return f"<blockquote>\n\n{markdown}\n\n</blockquote>"
