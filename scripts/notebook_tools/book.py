"""Reading the book's MyST sources, and numbering things as the site does."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from pybtex.database import BibliographyData, parse_file

Json = dict[str, Any]

# The directives that get a number, and the word that goes before it.
NUMBERED = {
    "exercise": "Exercise",
    "prf:corollary": "Corollary",
    "prf:definition": "Definition",
    "prf:lemma": "Lemma",
    "prf:proposition": "Proposition",
    "prf:theorem": "Theorem",
}
GENERATED_PAGES = ("api", "bibliography", "terms")  # only Sphinx can fill these

EQUATION = re.compile(r"\$\$(?P<tex>.+?)\$\$(?: *\((?P<label>[\w:-]+)\))?", re.DOTALL)
_FENCE = re.compile(
    r"^(?P<fence>```+)(?:\{(?P<name>[\w:-]+)\})?(?P<argument>[^\n]*)\n"
    r"(?P<options>(?::[\w-]+:[^\n]*\n)*)(?P<body>.*?)^(?P=fence) *$",
    re.DOTALL | re.MULTILINE,
)


@dataclass
class Block:
    """A directive, or one of the kinds "text", "listing" and "code"."""

    kind: str
    body: str = ""
    argument: str = ""
    label: str = ""
    cell: Json = field(default_factory=dict)

    @property
    def figure(self) -> Json:
        return self.cell.get("metadata", {}).get("mystnb", {}).get("figure", {})


@dataclass
class Page:
    name: str
    chapter: int | None
    title: str
    blocks: list[Block]


@dataclass
class Target:
    page: str
    word: str
    number: str
    cell: str  # the id of the exported cell that holds it


@dataclass
class Book:
    pages: dict[str, Page]
    targets: dict[str, Target]
    bibliography: BibliographyData
    address: str


def read_book(root: Path) -> Book:
    pages = {path.stem: _read_page(path, chapter) for path, chapter in contents(root)}
    config = yaml.safe_load((root / "book/_config.yml").read_text(encoding="utf-8"))
    return Book(
        pages=pages,
        targets=_number(pages),
        bibliography=parse_file(root / "book" / "references.bib", encoding="utf-8"),
        address=config["repository"]["url"],
    )


def contents(root: Path) -> Iterator[tuple[Path, int | None]]:
    """Each page's file, with its chapter number if it has one."""
    toc = yaml.safe_load((root / "book/_toc.yml").read_text(encoding="utf-8"))
    chapter = 0
    for part in [{"chapters": [{"file": toc["root"]}]}, *toc["parts"]]:
        numbered = bool(part.get("numbered"))
        for entry in part["chapters"]:
            chapter += numbered
            path = root / f"{entry['file']}.md"
            if not path.exists():
                path = path.with_suffix(".ipynb")
            yield path, chapter if numbered else None


def _read_page(path: Path, chapter: int | None) -> Page:
    source = path.read_text(encoding="utf-8")
    cells: list[Json] = [{"cell_type": "markdown", "source": source}]
    if path.suffix == ".ipynb":
        cells = json.loads(source)["cells"]
    blocks = []
    for cell in cells:
        text = "".join(cell["source"])
        if cell["cell_type"] == "code":
            blocks.append(Block("code", text, cell=cell))
        else:
            blocks.extend(block for block in _split(text) if block != Block("text"))
    heading = re.match(r"# (.+)", blocks[0].body)
    if heading is None:
        raise ValueError(f"{path.name} must start with its title, as in '# Kernels'.")
    return Page(path.stem, chapter, heading[1], blocks)


def _split(markdown: str) -> Iterator[Block]:
    position = 0
    for match in _FENCE.finditer(markdown):
        yield Block("text", markdown[position : match.start()].strip())
        position = match.end()
        if match["name"] is None:
            yield Block("listing", match[0])
        else:
            options = dict(re.findall(r":([\w-]+): *(.*)", match["options"]))
            yield Block(
                kind=match["name"],
                body=match["body"].strip(),
                argument=match["argument"].strip(),
                label=options.get("label", "").strip(),
            )
    yield Block("text", markdown[position:].strip())


def _number(pages: dict[str, Page]) -> dict[str, Target]:
    """Each kind counts on its own in each chapter; unnumbered pages share one count."""
    targets = {}
    counts: Counter[tuple[int | None, str]] = Counter()
    for page in pages.values():
        prefix = f"{page.chapter}." if page.chapter else ""
        for block in page.blocks:
            for word, label in labels(block):
                if not label or label in targets:
                    raise ValueError(
                        f"{page.name}: every {word.lower()} needs a label of its own, "
                        f"but one has {label!r}."
                    )
                counts[page.chapter, word] += 1
                number = f"{prefix}{counts[page.chapter, word]}"
                cell = labels(block)[0][1].replace(":", "-")
                targets[label] = Target(page.name, word, number, cell)
    return targets


def labels(block: Block) -> list[tuple[str, str]]:
    """What a block holds that gets a number: the word for each, and its label."""
    found = []
    if block.kind in NUMBERED:
        found.append((NUMBERED[block.kind], block.label))
    if block.figure:
        found.append(("Figure", block.figure.get("name", "")))
    if block.kind not in ("code", "listing"):
        for equation in EQUATION.finditer(block.body):
            if equation["label"]:
                found.append(("Equation", equation["label"]))
    return found
