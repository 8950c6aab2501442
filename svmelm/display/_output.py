"""A picture that stands in for a widget whose kernel has gone."""

import uuid

from IPython import get_ipython
from IPython.display import HTML, display


def keep_picture(png: str) -> None:
    """Call this just after displaying a widget, with its picture in base 64.

    In a notebook that was saved and reopened, JupyterLab ignores the picture in a widget's
    own output and writes "Error displaying widget". This style replaces that text. It is
    invisible while the widget lives, and in other viewers.
    """
    if get_ipython() is None:
        return
    marker = f"still-{uuid.uuid4().hex}"
    output_above = f".jp-OutputArea-child:has(+ .jp-OutputArea-child .{marker})"
    only_text = ".jp-OutputArea-output.jupyter-widgets:not(:has(*))"
    picture = f"content: url(data:image/png;base64,{png})"
    size = "width: fit-content; max-width: 100%; height: auto"
    rule = f"{output_above} {only_text} {{ {picture}; {size} }}"
    display(HTML(f'<span class="{marker}"></span><style>{rule}</style>'))
