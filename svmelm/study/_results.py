"""The result of a comparison."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from svmelm.study import _results_file
from svmelm.study._table import Task
from svmelm.study._trial import Record
from svmelm.study._verdicts import gap, paired_difference, verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = [
    *("model", "n_train", "repeat", "seed", "test_error"),
    *("tune_seconds", "fit_seconds", "predict_seconds"),
    *("n_test", "n_settings", "on_edge", "converged", "n_support"),
]
_SUMMARY_COLUMNS = [
    *("model", "n_train", "n_repeats", "error", "reference_error"),
    *("difference", "low", "high", "verdict", "gap"),
]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What :func:`svmelm.compare` found. It displays as a table of verdicts.

    Attributes
    ----------
    results : DataFrame
        A row per `model`, `n_train` and `repeat`. `test_error` is the RMSE in the target's
        units, or the error rate (see `score`), on `n_test` rows. `validation_error` is the
        same for the search's held-out rows. `tune_seconds`, `fit_seconds` and
        `predict_seconds` are processor times on one thread (clock times on Windows).
        `n_settings` counts the settings tried, where all the penalties or widths that
        one factorisation gives count once. `exhausted` says whether the search ran out of
        its budget, `on_edge` names any chosen parameter that is at a bound, and
        `converged` says whether the final fit reached its tolerance. `absolute_error` is
        the mean absolute error, and `rank` that of a hidden matrix or low-rank kernel. The
        `param_*` columns hold the chosen parameters, which apply to
        standardised data.
    task : {"regression", "classification"}
    margin : float
        The largest difference that counts as "as well as".
    """

    results: pd.DataFrame
    task: Task
    margin: float

    @property
    def reference(self) -> str:
        """The model that the others are judged against, which is the SVM or the first."""
        models = list(self.results["model"].unique())
        return "svm" if "svm" in models else models[0]

    @property
    def score(self) -> str:
        """What `test_error` holds: "rmse", "error rate" or "balanced error"."""
        if "score" in self.results:
            return str(self.results["score"].iloc[0])
        return "rmse" if self.task == "regression" else "error rate"

    def summary(self, *, level: float = 0.95, total: bool = False) -> pd.DataFrame:
        """Judge each model against the reference at each size.

        `error` and `reference_error` are median test errors. `difference` is the median
        over repeats of the paired excess error: a fraction of the reference's RMSE, or a
        difference of error rates. `low` and `high` bound it with confidence `level`. The
        `verdict` is "equivalent" if that interval lies inside the margin, else "worse" or
        "better" if it excludes zero, else "undecided". `gap` says whether the difference
        matters: the interval is "within margin", "beyond margin" or "unresolved".

        The book's generators are tested on noise-free targets, which measures excess risk.
        `total=True` adds their noise back. On a table, the error is the total already.
        """
        results = self.results
        if total and "noise" in results:
            results = results.assign(
                test_error=np.hypot(results["test_error"], results["noise"])
            )
        errors = results.pivot(
            index=["n_train", "repeat"], columns="model", values="test_error"
        )
        rows = []
        for model in self.results["model"].unique():
            if model == self.reference:
                continue
            pairs = errors[[model, self.reference]].dropna()
            for n_train, pair in pairs.groupby("n_train"):
                own, reference = pair.to_numpy().T
                middle, low, high = paired_difference(own, reference, self.task, level)
                words = verdict(low, high, self.margin), gap(low, high, self.margin)
                judged = middle, low, high, *words
                rows.append((model, n_train, len(pair), *pair.median(), *judged))
        return pd.DataFrame(rows, columns=_SUMMARY_COLUMNS)

    def searches(self) -> pd.DataFrame:
        """Per model and size: the median number of settings tried, and the shares of
        repeats whose winner lay on an edge of the search, and whose budget ran out."""
        # Files from before the budget was recorded give NaN.
        rows = self.results.assign(exhausted=self.results.get("exhausted", np.nan))
        rows = rows.assign(on_edge=rows["on_edge"].notna()).astype({"exhausted": float})
        return rows.groupby(["model", "n_train"], sort=False, as_index=False).agg(
            n_settings=("n_settings", "median"),
            edge_rate=("on_edge", "mean"),
            exhausted_rate=("exhausted", "mean"),
        )

    def plot(self) -> "Figure":
        """Draw the learning curves beside the paired differences."""
        import matplotlib.pyplot as plt  # slow to load

        from svmelm.display._curves import legend_below, plot_differences, plot_errors

        figure, axes = plt.subplots(1, 2, figsize=(7.6, 3.4), layout="constrained")
        plot_errors(self, axes[0])
        plot_differences(self, axes[1])
        legend_below(figure, axes[0], n_columns=6)
        return figure

    def save(self, path: str | PathLike[str]) -> None:
        """Write a CSV file that :func:`svmelm.study.load_results` opens."""
        _results_file.write(Path(path), self.results, self.task, self.margin)

    def _verdict_table(self) -> pd.DataFrame:
        summary = self.summary()
        if summary.empty:
            errors = self.results.groupby(["model", "n_train"])[["test_error"]]
            return errors.median().map(_three_digits)
        unit = "%" if self.task == "regression" else "points"
        # A model's own median is left out: beside the reference's it would suggest a
        # ratio of medians, which can differ from the paired excess even in sign.
        shown = {
            f"{self.reference} error": summary["reference_error"].map(_three_digits),
            f"paired excess, {unit}": summary["difference"].map(
                lambda x: f"{100 * x:+.1f}"
            ),
            "95% interval": [
                f"{low:+.1f} to {high:+.1f}" if np.isfinite(high) else "too few repeats"
                for low, high in 100 * summary[["low", "high"]].to_numpy()
            ],
            "verdict": summary["verdict"],
        }
        rows = pd.MultiIndex.from_frame(summary[["model", "n_train"]])
        return pd.DataFrame(shown).set_axis(rows)

    def __repr__(self) -> str:
        return self._verdict_table().to_string()

    def _repr_html_(self) -> str:
        return self._verdict_table().to_html(border=0)


def _three_digits(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"  # 1700, where ".3g" alone gives 1.7e+03


def results_table(rows: list[Record], models: list[str]) -> pd.DataFrame:
    """Rows in a fixed order, whatever order the trials finished in."""
    ordered = sorted(
        rows,
        key=lambda row: (models.index(row["model"]), row["n_train"], row["repeat"]),
    )
    table = pd.DataFrame(ordered)
    table["versions"] = _results_file.software_versions()
    parameters = sorted(name for name in table if name.startswith("param_"))
    rest = sorted(set(table) - {*_COLUMNS, *parameters})
    table = table.reindex(columns=[*_COLUMNS, *parameters, *rest])
    return table.round({name: 6 for name in _COLUMNS if name.endswith("seconds")})
