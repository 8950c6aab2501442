"""A cell's output that is a widget where a kernel runs, and a picture elsewhere."""

import base64
import io
import os
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from IPython import get_ipython
from IPython.display import HTML, display
from matplotlib.figure import Figure


@dataclass
class _Output:
    """Several forms, of which a viewer shows the richest that it can."""

    text: str
    forms: dict[str, Any]
    metadata: dict[str, Any]

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.forms, self.metadata


def building_the_book() -> bool:
    """The book's committed notebooks and its site must hold no widgets."""
    return bool(os.environ.get("SVMELM_NO_WIDGETS"))


def show(
    text: str, png: str, widget: Callable[[], Any], metadata: dict[str, Any]
) -> None:
    """`metadata` tells the site's build what to put in the picture's place."""
    forms: dict[str, Any] = {"image/png": png}
    if not building_the_book():
        view = {"model_id": widget().model_id, "version_major": 2, "version_minor": 0}
        forms["application/vnd.jupyter.widget-view+json"] = view
    display(_Output(text, forms, metadata))
    if not building_the_book() and get_ipython() is not None:
        _keep_picture(png)


def as_png(figure: Figure, dpi: float) -> str:
    """The figure in base 64."""
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=dpi, metadata={"Software": None})
    return base64.b64encode(file.getvalue()).decode("ascii")


def _keep_picture(png: str) -> None:
    """Make the picture outlive the widget that was just displayed.

    In a notebook that was saved and reopened, JupyterLab ignores the picture in a widget's
    own output and writes "Error displaying widget". This style replaces that text. It is
    invisible while the widget lives, and in other viewers.
    """
    marker = f"still-{uuid.uuid4().hex}"
    output_above = f".jp-OutputArea-child:has(+ .jp-OutputArea-child .{marker})"
    only_text = ".jp-OutputArea-output.jupyter-widgets:not(:has(*))"
    picture = f"content: url(data:image/png;base64,{png})"
    size = "width: fit-content; max-width: 100%; height: auto"
    rule = f"{output_above} {only_text} {{ {picture}; {size} }}"
    display(HTML(f'<span class="{marker}"></span><style>{rule}</style>'))
