"""A comparison as one self-contained web page."""

import base64
import io
from collections.abc import Callable, Sequence
from functools import partial

import jinja2
import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from svmelm.cli._advice import FEWEST_REPEATS, advise, name, number
from svmelm.cli._refit import refit_program
from svmelm.display._curves import (
    legend_below,
    plot_differences,
    plot_errors,
    plot_times,
)
from svmelm.display._style import score_name, use_style
from svmelm.study import Comparison

_MEDIANS = ["test_error", "tune_seconds", "fit_seconds", "predict_seconds"]


def render_report(
    comparison: Comparison,
    y: pd.Series,
    *,
    source: str,
    notes: Sequence[str],
    seed: int,
    reading: str,
) -> str:
    """The page's HTML. `notes` say how `source` was read, and `reading` is code that does so."""
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("svmelm.cli", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters.update(name=name, number=number, thousands="{:,}".format)
    results, advice = comparison.results, advise(comparison, y, seed)
    by_size = results.groupby(["model", "n_train"], sort=False, as_index=False)
    plots: dict[str, Callable[[Comparison, Axes], None]] = {
        "errors": plot_errors,
        "differences": plot_differences,
        "tuning": partial(plot_times, column="tune_seconds"),
        "fitting": plot_times,
    }
    return pages.get_template("report.html").render(
        comparison=comparison,
        source=source,
        target=y.name,
        notes=notes,
        seed=seed,
        advice=advice,
        refit=refit_program(comparison, advice, y, reading),
        n_rows=len(y),
        error=score_name(comparison.score),
        models=list(results["model"].unique()),
        rank=int(results["param_n_components"].max())
        if "param_n_components" in results
        else None,
        fewest_repeats=FEWEST_REPEATS,
        verdicts=comparison.summary().groupby("model", sort=False),
        times=by_size[_MEDIANS].median().groupby("model", sort=False),
        choices=_choices(comparison),
        figures={key: _image(comparison, plot) for key, plot in plots.items()},
        n_repeats=results["repeat"].nunique(),
        n_test=round(results["n_test"].median()),
        versions=results["versions"].iloc[0],
    )


def _choices(comparison: Comparison) -> dict[str, pd.DataFrame]:
    """Per model: its parameters and its search, a row per size."""
    searches = comparison.searches().set_index(["model", "n_train"])
    tables = {}
    for model, rows in comparison.results.groupby("model", sort=False):
        chosen = (
            rows.set_index("n_train").filter(like="param_").dropna(axis=1, how="all")
        )
        if chosen.empty:
            continue
        # The lower median is a value that was really chosen.
        table = chosen.groupby("n_train").quantile(0.5, interpolation="lower")
        table.columns = table.columns.str.removeprefix("param_")
        table["settings tried"] = searches.loc[model, "n_settings"]
        table["on an edge, %"] = 100 * searches.loc[model, "edge_rate"]
        table["budget spent, %"] = 100 * searches.loc[model, "exhausted_rate"]
        if "rank" in rows:
            ranks = rows.groupby("n_train")["rank"]
            table["rank"] = ranks.quantile(0.5, interpolation="lower")
        table = table.drop(columns="rcond", errors="ignore")
        tables[model] = table.dropna(axis=1, how="all")
    return tables


def _image(comparison: Comparison, plot: Callable[[Comparison, Axes], None]) -> str:
    with mpl.rc_context():
        use_style()
        figure = Figure(figsize=(4.4, 3.7))
        plot(comparison, ax := figure.subplots())
        legend_below(figure, ax, n_columns=3)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=180, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
