"""Sliders over a drawing function."""

import gc
import html
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from svmelm.display._output import as_png, building_the_book, show

shown: list["Explorer"] = []  # for the book's build, which draws all their frames


def explore(draw: Callable[..., object], /, **values: Iterable[Any]) -> None:
    """Show a figure with one slider for each keyword.

    In a notebook, moving a slider calls `draw` again. Where no kernel runs, a viewer
    shows the first frame, and the book's site steps through frames drawn in advance.

    Parameters
    ----------
    draw : callable
        Takes one value of each keyword and makes exactly one pyplot figure, without
        showing it. It should set its axis limits, so that only the data move.
    **values : iterable
        Each slider's label and its positions. The first frame uses the first of each.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from svmelm.display import explore
    >>> def draw(slope):
    ...     fig, ax = plt.subplots(figsize=(4, 3), dpi=100)
    ...     ax.plot([0, 1], [0, slope])
    ...     ax.set_ylim(0, 3)
    >>> explore(draw, slope=[1, 2, 3])
    <Figure size 400x300 with 1 Axes>
    """
    options = {name: list(positions) for name, positions in values.items()}
    if not options:
        raise ValueError("explore needs a slider, as in explore(draw, C=[1, 10]).")
    for name, positions in options.items():
        if not positions:
            raise ValueError(f"The slider {name!r} has no values.")
    explorer = Explorer(draw, options)
    if building_the_book():
        shown.append(explorer)
    show(repr(explorer.first), explorer.frames[explorer.start], explorer.widget, {})


class Explorer:
    """The frames of one drawing function, each known by its sliders' positions."""

    def __init__(
        self, draw: Callable[..., object], options: dict[str, list[Any]]
    ) -> None:
        self.draw = draw
        self.options = options
        self.labels = {
            name: [f"{v:g}" if isinstance(v, float) else str(v) for v in positions]
            for name, positions in options.items()
        }
        # Drawn here and not in a widget's callback, which would swallow an exception.
        self.start = (0,) * len(options)
        self.first = self.figure(self.start)
        self.frames = {self.start: frame_png(self.first)}

    def describe(self, index: tuple[int, ...]) -> str:
        pairs = zip(self.labels.items(), index, strict=True)
        return ", ".join(f"{name} = {labels[i]}" for (name, labels), i in pairs)

    def figure(self, index: tuple[int, ...]) -> Figure:
        pairs = zip(self.options.items(), index, strict=True)
        before = set(plt.get_fignums())
        try:
            self.draw(**{name: positions[i] for (name, positions), i in pairs})
        except Exception as error:
            error.add_note(f"while drawing the frame {self.describe(index)}")
            raise
        finally:
            made = [plt.figure(n) for n in plt.get_fignums() if n not in before]
            for figure in made:
                plt.close(figure)
        if len(made) != 1:
            raise ValueError(
                f"draw must make one figure and not show it, but left {len(made)} open."
            )
        return made[0]

    def image(self, index: tuple[int, ...]) -> str:
        if index not in self.frames:
            # In interactive mode Jupyter would keep the closed figure alive.
            with _collector_paused(), plt.rc_context({"interactive": False}):
                self.frames[index] = frame_png(self.figure(index), layout_of=self.first)
        return (
            f'<img alt="The figure at {html.escape(self.describe(index))}" '
            f'style="max-width: 100%" src="data:image/png;base64,{self.frames[index]}">'
        )

    def widget(self) -> ipywidgets.VBox:
        sliders = [
            ipywidgets.SelectionSlider(
                options=[(label, i) for i, label in enumerate(labels)],
                description=name,
                style={"description_width": "9em"},
                layout={"width": "32em", "max_width": "95%"},
            )
            for name, labels in self.labels.items()
        ]
        picture = ipywidgets.HTML(self.image(self.start))

        def redraw(_: object) -> None:
            try:
                picture.value = self.image(tuple(slider.index for slider in sliders))
            except Exception as error:  # or the reader would see a stale picture
                picture.value = f"<pre>{html.escape(repr(error))}</pre>"
                raise

        for slider in sliders:
            slider.observe(redraw, names="index")
        return ipywidgets.VBox([*sliders, picture])


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A figure that outlives collections brings on a full one, which stalls the slider."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def frame_png(figure: Figure, layout_of: Figure | None = None, scale: float = 1) -> str:
    """The figure in base 64. A borrowed layout keeps the axes still and halves the time."""
    if layout_of is not None and len(layout_of.axes) == len(figure.axes):
        # With the engine "none", savefig would still draw the figure twice.
        with plt.rc_context(
            {"figure.constrained_layout.use": False, "figure.autolayout": False}
        ):
            figure.set_layout_engine(None)
        for axes, model in zip(figure.axes, layout_of.axes, strict=True):
            axes.set_position(model.get_position(original=True))
        for text, placed in zip(figure.texts, layout_of.texts, strict=False):
            text.set_position(placed.get_position())
    return as_png(figure, scale * figure.dpi)
