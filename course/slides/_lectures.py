"""A lecture's Markdown file as a list of slides. docs/materials.md gives the format."""

import re
from dataclasses import dataclass
from pathlib import Path

LECTURES = Path(__file__).resolve().parent / "lectures"
NOTES = re.compile(r"^Notes \((\d+) min\):", re.MULTILINE)
PICTURE = re.compile(r"^!\[(.*)\]\((.+)\) *$", re.MULTILINE)
PAUSE = re.compile(r"^\. \. \. *$", re.MULTILINE)
HEADING = re.compile(r"(#{1,2}) +(?:(Board|Question): +)?(.+)")


@dataclass(frozen=True)
class Slide:
    place: str  # file and line, for messages
    kind: str  # "title", "board", "question" or "plain"
    title: str
    picture: str  # empty if there is none
    alt: str
    parts: list[str]  # the text, split at its pauses
    notes: str
    start: int
    minutes: int


@dataclass(frozen=True)
class Lecture:
    path: Path
    slides: list[Slide]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.slides[0].title

    @property
    def minutes(self) -> int:
        return sum(slide.minutes for slide in self.slides)


def _read_slide(
    heading: re.Match[str], lines: list[str], place: str, start: int
) -> Slide:
    level, kind, title = heading.groups()
    pieces = NOTES.split("\n".join(lines))
    if len(pieces) != 3:
        raise ValueError(
            f"{place}: a slide needs one line that starts 'Notes (N min):'"
        )
    text, minutes, notes = pieces
    pictures = PICTURE.findall(text)
    text = PICTURE.sub("", text)
    if len(pictures) > 1 or "![" in text + notes:
        raise ValueError(
            f"{place}: a slide takes one picture, on a line of its own above the notes"
        )
    if kind == "Question" and "Answer:" in text:
        raise ValueError(f"{place}: the answer would be shown; move it to the notes")
    alt, picture = pictures[0] if pictures else ("", "")
    return Slide(
        place=place,
        kind="title" if level == "#" else (kind or "plain").lower(),
        title=title.strip(),
        picture=picture,
        alt=alt,
        parts=PAUSE.split(text),
        notes=notes.strip(),
        start=start,
        minutes=int(minutes),
    )


def read_lecture(path: Path) -> Lecture:
    try:
        source = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path.name}: save the file as UTF-8") from error
    sections: list[tuple[re.Match[str], list[str], str]] = []
    in_code = False
    for number, line in enumerate(source.splitlines(), 1):
        in_code ^= line.startswith("```")
        if not in_code and (heading := HEADING.fullmatch(line)):
            sections.append((heading, [], f"{path.name}:{number}"))
        elif sections:
            sections[-1][1].append(line)
        elif line.strip():
            break
    if not sections:
        raise ValueError(f"{path.name}: a lecture starts with a line '# Its title'")
    lecture = Lecture(path, [])
    for section in sections:
        lecture.slides.append(_read_slide(*section, start=lecture.minutes))
    return lecture
