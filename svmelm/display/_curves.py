"""The recurring plots of a comparison."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from svmelm.display._style import BASELINES, COLORS, MODELS, score_name

# A `svmelm.study.Comparison`. Its own plot is made of these, so this room lies below it.
Plotted = Any


def plot_errors(comparison: Plotted, ax: Axes) -> None:
    """Draw median test error against training size, with the middle half of the repeats."""
    _plot_quartiles(comparison, ax, "test_error")
    ax.set_ylabel(f"test {score_name(comparison.score)}")


def plot_times(comparison: Plotted, ax: Axes, column: str = "fit_seconds") -> None:
    """Draw one of the timing columns against training size, like :func:`plot_errors`."""
    _plot_quartiles(comparison, ax, column)
    ax.set_ylabel(f"time to {column.removesuffix('_seconds')} (s)")


def plot_differences(comparison: Plotted, ax: Axes) -> None:
    """Draw each model's paired excess error, its 95% interval and the margin."""
    summary = comparison.summary()
    margin = 100 * comparison.margin
    ax.axhspan(-margin, margin, color=COLORS["data"], alpha=0.15, linewidth=0)
    ax.axhline(0, color=COLORS["data"], linewidth=0.8)
    hidden = (comparison.reference, "constant")  # the constant would dwarf the rest
    others = [item for item in _styles(comparison) if item[0] not in hidden]
    for position, (model, style) in enumerate(others):
        rows = summary[summary["model"] == model]
        sizes = rows["n_train"] * 1.08 ** (position - (len(others) - 1) / 2)
        ax.plot(sizes, 100 * rows["difference"], **style)
        bounded = np.isfinite(rows["high"])
        low, high = 100 * rows.loc[bounded, ["low", "high"]].to_numpy().T
        ax.vlines(sizes[bounded], low, high, color=style["color"], linewidth=1.2)
    baselines = summary[summary["model"].isin(["linear", "boosting"])]
    if (100 * baselines["difference"] > 20 * margin).any():
        ax.set_yscale("symlog", linthresh=2 * margin)
        ax.yaxis.set_major_formatter("{x:g}")
        ax.autoscale_view()
    _size_axis(comparison, ax)
    score, reference = score_name(comparison.score), _label(comparison.reference)
    unit = "%" if comparison.task == "regression" else "points"
    ax.set_ylabel(f"{score} above the {reference}'s ({unit})")


def legend_below(figure: Figure, ax: Axes, n_columns: int) -> None:
    """Move a legend out of the plot, where six entries would cover the curves."""
    if legend := ax.get_legend():
        legend.remove()
    lines = ax.get_legend_handles_labels()
    figure.legend(*lines, loc="outside lower center", ncols=n_columns, columnspacing=1)


def _plot_quartiles(comparison: Plotted, ax: Axes, column: str) -> None:
    results = comparison.results
    lines, positive = [], True
    for model, style in _styles(comparison):
        by_size = results[results["model"] == model].groupby("n_train")[column]
        low, middle, high = (by_size.quantile(q) for q in (0.25, 0.5, 0.75))
        if column == "tune_seconds" and not high.any():
            continue
        lines += ax.plot(middle.index, middle, **style)
        ax.fill_between(middle.index, low, high, color=style["color"], alpha=0.15, lw=0)
        positive &= bool((low > 0).all())
    if positive:
        _log_axis(ax)
    _size_axis(comparison, ax)
    ax.legend(handles=lines)


def _log_axis(ax: Axes) -> None:
    ax.set_yscale("log")
    bottom, top = ax.get_ylim()
    decades = np.log10(top / bottom)
    if decades < 0.9:
        ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    else:
        ax.yaxis.set_major_locator(LogLocator(subs=[1] if decades > 2.5 else [1, 2, 5]))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_minor_formatter(NullFormatter())


def _size_axis(comparison: Plotted, ax: Axes) -> None:
    sizes = sorted(comparison.results["n_train"].unique())
    ax.set_xscale("log")
    ax.set_xticks(sizes, [f"{n // 1000}k" if n % 1000 == 0 else str(n) for n in sizes])
    ax.set_xticks([], minor=True)
    ax.set_xlabel("training rows N")


def _styles(comparison: Plotted) -> Iterator[tuple[str, dict[str, Any]]]:
    spare = cycle(
        zip(("accent", "highlight", "sky", "truth", "data"), "DvPX*", strict=True)
    )
    for model in comparison.results["model"].unique():
        color, marker = (model, MODELS[model][1]) if model in MODELS else next(spare)
        style = {"label": _label(model), "color": COLORS[color], "marker": marker}
        yield model, style | {"linestyle": "--" if model in BASELINES else "-"}


def _label(model: str) -> str:
    if model in MODELS:
        return MODELS[model][0]
    # matplotlib would typeset text between dollar signs. Before version 3.10 it also hid
    # a label that starts with an underscore.
    return "\N{ZERO WIDTH SPACE}" * model.startswith("_") + model.replace("$", r"\$")
