"""Figures whose points the reader moves, refitted in the browser by the code in js/."""

import base64

from svmelm._checks import check_choice
from svmelm.display._output import show
from svmelm.display._playground.presets import presets
from svmelm.display._playground.stills import still


def playground(name: str, *, preset: str | None = None) -> None:
    """Show a figure in which the reader adds, drags and removes points.

    The browser does the fitting, so it works on the book's site as it does in a notebook.
    A viewer without widgets shows a picture of the preset.

    Parameters
    ----------
    name : {"svr", "elm", "margin", "shattering", "machines"}
        Support vector regression, an ELM, the maximum-margin classifier, a game against
        a hidden layer, or both machines on one growing sample.
    preset : str or None, default=None
        The preset to open at. None is the first.

    Examples
    --------
    >>> from svmelm.display import playground
    >>> playground("svr", preset="outlier")
    <Playground 'svr' at 'outlier'>
    """
    check_choice("name", name, tuple(presets()))
    choices = tuple(presets()[name])
    preset = choices[0] if preset is None else preset
    check_choice("preset", preset, choices)

    def widget() -> object:
        from svmelm.display._playground.widget import PlaygroundWidget  # slow to load

        return PlaygroundWidget(name=name, preset=preset)

    picture = base64.b64encode(still(name, preset)).decode("ascii")
    metadata = {"playground": {"name": name, "preset": preset}}
    show(f"<Playground {name!r} at {preset!r}>", picture, widget, metadata)
