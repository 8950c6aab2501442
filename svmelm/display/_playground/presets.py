"""The playgrounds' presets: the settings in presets.toml, with the points that they name."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from svmelm.datasets import make_sinc
from svmelm.elm._hidden import draw_layer

Preset = dict[str, Any]
Points = list[dict[str, float]]


@cache
def presets() -> dict[str, dict[str, Preset]]:
    """Each playground's presets by name, with a `title`, a `note` and a `state`."""
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    playgrounds, sets = tomllib.loads(text), _curves() | _classes() | _layers()
    for playground in playgrounds.values():
        for preset in playground["presets"].values():
            state = preset["state"] = playground["start"] | preset.pop("changes", {})
            for key in state.keys() & {"points", "sample", "nodes"}:
                state[key] = sets[state[key]]
    return {name: playground["presets"] for name, playground in playgrounds.items()}


def _points(x: Any, y: Any, labels: Any = 0) -> Points:
    rows = np.column_stack(np.broadcast_arrays(x, y, labels)).round(3).tolist()
    return [dict(zip(("x", "y", "label"), row, strict=True)) for row in rows]


def _sinc(n_samples: int, reach: float = 10) -> Points:
    """Noisy values of sin(x) / x, evenly spread, with x rescaled to +-reach."""
    x = np.linspace(-9.5, 9.5, n_samples)
    noise = 0.1 * np.random.default_rng(0).standard_normal(n_samples)
    return _points(x * reach / 10, np.sinc(x / np.pi) + noise)


def _curves() -> dict[str, Any]:
    X, y = make_sinc(320, noise=0.1, rng=0)
    return {
        "sinc": _sinc(25),
        "sinc-and-outlier": _sinc(25) + _points([5.1], [0.9]),
        "short-sinc": _sinc(15, reach=1),
        "long-sinc": _points(X[:, 0], y),
    }


def _classes() -> dict[str, Any]:
    rng = np.random.default_rng(0)
    labels: np.ndarray = np.repeat([1, -1], 10)
    spread = rng.uniform(-1, 1, (2, 20))
    # Shaken lattices, so that no point hides another.
    across, up = np.mgrid[-2:3, -1.5:2].reshape(2, 20)[:, ::-1] + 0.3 * spread
    clouds = _points(0.7 * across + labels, 0.6 * up + 0.5 * labels, labels)
    angles = np.tile(np.linspace(0, 2 * np.pi, 10, endpoint=False), 2) + 0.2 * spread[0]
    radii = np.where(labels > 0, 0.6, 1.6) + 0.2 * spread[1]
    x = [-1.6, 1.4, 0.9, -1.1, 0.0, 2.4, -2.4, 0.2, -0.3, 2.2]
    y = [0.9, 1.1, -1.0, -1.2, 0.1, 0.0, -0.2, 1.5, -1.6, -1.4]
    ten = _points(x, y, [1, 1, -1, -1, 1, 1, -1, 1, -1, -1])
    return {
        "clouds": clouds,
        "clouds-and-stray": clouds + _points([-0.6], [0.0], [1]),
        "ring": _points(radii * np.cos(angles), radii * np.sin(angles), labels),
        "islands": _points(1.1 * across, 0.9 * up, rng.permutation(labels)),
        "three": ten[:3],
        "four": ten[:4],
        "ten": ten,
    }


def _layers() -> dict[str, Any]:
    """The layers of `random_state=0` at scale 1: each node's weights, then its bias."""
    layers = {}
    for n_features, n_hidden in [(1, 60), (1, 24), (2, 8)]:
        weights, biases = draw_layer(n_features, n_hidden, 1.0, 0)
        layers[f"{n_hidden}-nodes"] = np.column_stack([weights.T, biases]).tolist()
    return layers
