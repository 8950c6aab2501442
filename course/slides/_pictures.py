"""A slide's picture: a figure stored in a chapter, a playground or an image file."""

import base64
import difflib
import io
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib as mpl
from PIL import Image

from slides._lectures import Slide
from svmelm.display import use_style
from svmelm.display._playground.presets import presets
from svmelm.display._playground.stills import still

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Picture:
    file: str
    content: bytes
    alt: str
    caption: str = ""  # for the notes
    playground: tuple[str, str] | None = None  # name and preset

    @property
    def is_tall(self) -> bool:
        """Whether it is shown larger beside the slide's text than above it."""
        width, height = Image.open(io.BytesIO(self.content)).size
        return self.playground is None and width < 1.55 * height


@cache
def book_figures() -> dict[str, Picture]:
    """The figures in the chapters' committed outputs, by name. Nothing is run."""
    figures = {}
    for path in sorted((ROOT / "book").glob("*.ipynb")):
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            about = cell["metadata"].get("mystnb", {})
            for output in cell.get("outputs", []) if "figure" in about else []:
                if png := output.get("data", {}).get("image/png"):
                    name, caption = about["figure"]["name"], about["figure"]["caption"]
                    figures[name] = Picture(
                        f"{name}.png",
                        base64.b64decode("".join(png)),
                        about["image"]["alt"],
                        f"From `{path.stem}`: {caption}",
                    )
    return figures


@cache
def _playground(name: str, preset: str) -> Picture:
    with mpl.rc_context():
        use_style()
        content = still(name, preset, dpi=180)
    about = presets()[name][preset]
    return Picture(
        f"playground-{name}-{preset}.png",
        content,
        f"{about['title']}. {about['note']}",
        f"The playground opens at “{about['title']}”. {about['note']}",
        (name, preset),
    )


def playground_names() -> list[str]:
    return [f"playground:{name}/{key}" for name in presets() for key in presets()[name]]


def find_picture(slide: Slide, folder: Path) -> Picture:
    wanted = slide.picture
    if wanted in book_figures():
        return book_figures()[wanted]
    if wanted in playground_names():
        return _playground(*wanted.removeprefix("playground:").split("/"))
    path = folder / wanted
    if path.suffix.lower() in (".png", ".jpg", ".jpeg") and path.is_file():
        if not slide.alt:
            raise ValueError(
                f"{slide.place}: describe {wanted} between the [ and the ]"
            )
        return Picture(
            "-".join(["own", *Path(wanted).parts]), path.read_bytes(), slide.alt
        )
    near = difflib.get_close_matches(wanted, [*book_figures(), *playground_names()])
    raise ValueError(
        f"{slide.place}: there is no figure, playground, PNG or JPEG file {wanted!r}"
        + (f"; the nearest names are {', '.join(near)}" if near else "")
    )
