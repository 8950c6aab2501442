"""A question's text as HTML: with TeX for the platforms, or MathML for paper."""

import html
from collections.abc import Callable

from latex2mathml.converter import convert


def _typeset(text: str, formula: Callable[[str], str]) -> str:
    pieces = " ".join(text.split()).split("$")
    if len(pieces) % 2 == 0:
        raise ValueError(f"a dollar sign is unmatched in: {text}")
    return "".join(
        formula(piece) if index % 2 else html.escape(piece, quote=False)
        for index, piece in enumerate(pieces)
    )


def with_tex(text: str) -> str:
    return _typeset(text, lambda tex: rf"\({html.escape(tex, quote=False)}\)")


def with_mathml(text: str) -> str:
    # Browsers would stretch every bracket to the height of the whole formula.
    return _typeset(text, convert).replace("<mo>", '<mo stretchy="false">')


def number(value: float) -> str:
    """Four significant figures, or all the digits of a large number."""
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
