"""Run in a chapter's kernel: draws its explorers' frames for the site, and checks them."""

import itertools

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from svmelm.display._explore import frame_png, shown

SHARPNESS = 1.5  # pixels drawn per pixel shown


def display_frames() -> None:
    """Every frame of the latest explorer, with the last slider changing fastest."""
    explorer, frames = shown[-1], []
    first = explorer.first
    ranges = [range(len(positions)) for positions in explorer.options.values()]
    for index in itertools.product(*ranges):
        figure = explorer.figure(index) if any(index) else first
        frames.append(frame_png(figure, layout_of=first, scale=SHARPNESS))
        if not np.array_equal(_limits(figure), _limits(first)):
            raise ValueError(
                f"The axes move at {explorer.describe(index)}: "
                "draw must set the same limits in every frame."
            )
    size = [round(length) for length in first.bbox.size]
    found = {"sliders": list(explorer.labels.items()), "frames": frames, "size": size}
    display({"text/plain": "frames"}, metadata={"explorer": found}, raw=True)


def check_explorers_still_work() -> None:
    """A reader moves sliders after "Run all", when later cells may have reused a name."""
    for explorer in shown:
        start = explorer.start
        if frame_png(explorer.figure(start)) != explorer.frames[start]:
            raise ValueError(
                f"The frame {explorer.describe(start)} has changed since it was first "
                "drawn: draw must be repeatable, and its variables must keep their values."
            )


def _limits(figure: Figure) -> list[tuple[float, ...]]:
    return [(*axes.get_xlim(), *axes.get_ylim()) for axes in figure.axes]
