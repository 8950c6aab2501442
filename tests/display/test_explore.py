import base64
import gc
import io
import re
from contextlib import suppress

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest

from notebook_tools import frames
from svmelm.display import _explore, _output, explore

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def shown(monkeypatch):
    """What a notebook would receive: a (data, metadata) pair for each output."""
    outputs = []
    monkeypatch.delenv("SVMELM_NO_WIDGETS", raising=False)
    monkeypatch.setattr(
        _output, "display", lambda item: outputs.append(item._repr_mimebundle_())
    )
    return outputs


@pytest.fixture
def built(shown, monkeypatch):
    monkeypatch.setenv("SVMELM_NO_WIDGETS", "1")
    monkeypatch.setattr(frames, "shown", explorers := [])
    monkeypatch.setattr(_explore, "shown", explorers)

    def build(draw, **values):
        """What the site gets of an explorer."""
        found = {}
        monkeypatch.setattr(frames, "display", lambda _, **kept: found.update(kept))
        explore(draw, **values)
        frames.display_frames()
        assert WIDGET_VIEW not in shown[-1][0]
        return found["metadata"]["explorer"]

    return build


def swatch(red, blue=0.0):
    """A figure whose colour says which values it was drawn with."""
    plt.figure(figsize=(1, 1), facecolor=(red, 0, blue))


def pixels(png):
    return plt.imread(io.BytesIO(base64.b64decode(png)))


def colour(png):
    red, _, blue, _ = pixels(png)[0, 0]
    return round(float(red), 1), round(float(blue), 1)


def controls(data):
    return ipywidgets.widget_serialization["from_json"](
        "IPY_MODEL_" + data[WIDGET_VIEW]["model_id"], None
    ).children


def test_one_output_holds_the_first_frame_and_the_widget(shown):
    explore(swatch, red=[0.2, 1.0], blue=np.array([0.4, 0.6]))
    [(data, metadata)] = shown
    assert colour(data["image/png"]) == (0.2, 0.4)
    assert [slider.description for slider in controls(data)[:-1]] == ["red", "blue"]
    assert metadata == {}
    assert plt.get_fignums() == []


def test_a_slider_redraws(shown):
    explore(swatch, red=[0.2, 1.0], blue=[0.4, 0.6])
    _, blue, picture = controls(shown[0][0])
    blue.index = 1
    assert colour(re.search('base64,(.*?)"', picture.value)[1]) == (0.2, 0.6)
    assert 'alt="The figure at red = 0.2, blue = 0.6"' in picture.value


def test_a_redraw_renders_the_figure_once(shown):
    renders = []

    def draw(step):
        figure, _ = plt.subplots(figsize=(1, 1))
        figure.canvas.mpl_connect("draw_event", lambda event: renders.append(step))

    with plt.rc_context({"figure.constrained_layout.use": True}):
        explore(draw, step=[0, 1])
        controls(shown[0][0])[0].index = 1
    assert renders.count(1) == 1


def test_a_live_failure_replaces_the_picture_as_text(shown):
    def draw(step):
        if step:
            raise RuntimeError("<b>")
        swatch(0.0)

    explore(draw, step=[0, 1])
    slider, picture = controls(shown[0][0])
    with pytest.raises(RuntimeError):
        slider.index = 1
    assert "RuntimeError" in picture.value
    assert "&lt;b&gt;" in picture.value


def test_the_build_gets_every_frame_with_the_last_slider_fastest(built):
    explorer = built(swatch, red=[0.2, 1.0], blue=[0.4, 0.6, 0.8])
    assert explorer["sliders"] == [
        ("red", ["0.2", "1"]),
        ("blue", ["0.4", "0.6", "0.8"]),
    ]
    assert [colour(frame) for frame in explorer["frames"]] == [
        (red, blue) for red in (0.2, 1.0) for blue in (0.4, 0.6, 0.8)
    ]


def test_a_failed_redraw_leaves_the_collector_running(shown):
    explore(lambda n: swatch(1 / n), n=[1, 0])
    with suppress(ZeroDivisionError):
        controls(shown[0][0])[0].index = 1
    assert gc.isenabled()


def test_a_failure_in_the_first_frame_is_raised(shown):
    with pytest.raises(ZeroDivisionError):
        explore(lambda n: swatch(1 / n), n=[0, 1])


def test_a_failure_in_any_frame_stops_the_build_and_names_the_frame(built):
    with pytest.raises(ZeroDivisionError, match="frame n = 0"):
        built(lambda n: swatch(1 / n), n=[1, 2, 0, 4])
    assert plt.get_fignums() == []


def test_the_build_refuses_limits_that_move(built):
    with pytest.raises(ValueError, match="axes move at top = 5"):
        built(lambda top: plt.subplots()[1].plot([0, top]), top=[1, 5])


def test_the_build_notices_a_variable_that_a_later_cell_reuses(built):
    blue = 0.2
    explore(lambda red: swatch(red, blue), red=[0.4, 1.0])
    frames.check_explorers_still_work()
    blue = 0.8
    with pytest.raises(ValueError, match="red = 0.4 has changed"):
        frames.check_explorers_still_work()


def test_a_taller_title_does_not_move_the_axes(built):
    def draw(title):
        _, ax = plt.subplots(figsize=(2, 2), layout="constrained")
        ax.set(title=title, facecolor="red")

    first, second = (
        (pixels(frame) == [1, 0, 0, 1]).all(axis=2)
        for frame in built(draw, title=["a", "a\nb"])["frames"]
    )
    assert first.any()
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize(
    ("draw", "values", "message"),
    [
        (swatch, {}, "needs a slider"),
        (swatch, {"red": []}, "'red' has no values"),
        (lambda n: None, {"n": [1]}, "left 0 open"),
        (lambda n: (swatch(0), swatch(1)), {"n": [1]}, "left 2 open"),
    ],
)
def test_mistakes_are_named(shown, draw, values, message):
    with pytest.raises(ValueError, match=message):
        explore(draw, **values)
