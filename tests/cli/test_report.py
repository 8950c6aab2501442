import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from svmelm.cli._advice import Advice, advise
from svmelm.cli._refit import refit_program
from svmelm.cli._report import render_report
from svmelm.study import Comparison, compare
from svmelm.study._inputs import as_table
from svmelm.study._splits import TableSource, draw

MARKUP = '<script>x</script> & "{{ 7 * 7 }}" $a$'
Y = pd.Series([1.0, 7.0], name=MARKUP)


def comparison(n_repeats):
    """With the columns and models of the first release only."""
    rows = [
        {"model": model, "n_train": size, "repeat": repeat, "test_error": error}
        | {"tune_seconds": 1.5, "fit_seconds": 0.25, "predict_seconds": 0.002}
        | {"n_test": 40, "n_settings": 17, "on_edge": None, "converged": True}
        | {"versions": "svmelm 0", "seed": 7, parameter: 16.0 * (1 + repeat)}
        for model, error, parameter in [
            ("svm", 2.0, "param_C"),
            ("elm", 3.0, "param_n_hidden"),
            ("ridge-elm", 2.02, "param_alpha"),
        ]
        for size in (20, 100)
        for repeat in range(n_repeats)
    ]
    return Comparison(pd.DataFrame(rows), "regression", 0.05)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data.strip())


@pytest.fixture(scope="module")
def page():
    texts = {"source": MARKUP, "notes": [MARKUP], "reading": MARKUP}
    return Page(render_report(comparison(6), Y, seed=0, **texts))


def test_users_text_stays_text(page):
    assert sum(MARKUP in text for text in page.texts) == 5
    assert "script" not in dict(page.tags)


def test_page_is_self_contained(page):
    linked = [a for _, a in page.tags if "src" in a or "href" in a]
    assert len(linked) == 4
    assert all(a["src"].startswith("data:image/") and a["alt"] for a in linked)


@pytest.mark.parametrize(
    "row",
    [
        "basic ELM|20|worse, by more than the margin|+50.0|(+50.0 to +50.0)",
        "ridge ELM|20|equivalent|+1.0|(+1.0 to +1.0)",
        "SVM|20|2|1.5|250|2",
        "C|settings tried|on an edge, %|20|48|17|0",
    ],
)
def test_tables_hold_the_results(page, row):
    assert row in "|".join(filter(None, page.texts))


def made_up(models):
    """`models` maps a name to its errors, repeat by repeat, and its seconds."""
    rows = [
        {"model": model, "n_train": 100, "repeat": repeat, "test_error": error}
        | {"tune_seconds": seconds, "fit_seconds": 0.0}
        for model, (errors, seconds) in models.items()
        for repeat, error in enumerate(errors)
    ]
    return Comparison(pd.DataFrame(rows), "regression", 0.05)


SVM = np.linspace(1, 2, 10)
MIXED = SVM * np.tile([0.9, 1.1], 5)


@pytest.mark.parametrize(
    ("changed", "choice", "headline"),
    [
        ({}, "svm", "Use the SVM: it is the most accurate"),
        ({"boosting": (SVM * 0.7, 99)}, "boosting", "the most accurate"),
        ({"elm": (SVM * 1.02, 2)}, "elm", "as accurate as the SVM, and faster"),
        ({"elm": (SVM * 1.02, 9)}, "svm", "as accurate as any other"),
        ({"elm": (MIXED * 1.01, 1)}, "svm", "Use the SVM for now"),
        ({"elm": (SVM[:5] / 2, 1)}, "elm", "too few repeats"),
        ({"linear": (SVM * 0.8, 1)}, "linear", "the most accurate"),
        ({"linear": (SVM * 1.04, 99)}, "linear", "as the SVM, and simpler"),
        ({"linear": (MIXED * 1.01, 1)}, "linear", "for now"),
        ({"linear": (SVM * 1.04, 1), "elm": (SVM * 0.9, 1)}, "elm", "most accurate"),
        ({"constant": (SVM * 1.03, 0), "linear": (SVM, 1)}, "constant", "No model"),
        ({"constant": (MIXED * 1.1, 0)}, "constant", "No model"),
    ],
)
def test_the_simplest_model_as_good_as_the_best_is_chosen(changed, choice, headline):
    factors = {"elm": 1.5, "constant": 3, "linear": 2, "boosting": 1.2}
    models = {"svm": (SVM, 10)} | {m: (SVM * k, 1) for m, k in factors.items()}
    advice = advise(made_up(models | changed), Y, 4)
    assert advice.model == choice
    assert headline in advice.headline
    if choice != "constant":
        rerun = re.search(r"--sizes 100 --repeats \d+0 --seed 5", str(advice))
        assert bool(rerun) == ("for now" in headline or "too few" in headline)


def test_the_baseline_is_the_one_scored_on_the_same_splits():
    machines = {"svm": (SVM, 1), "elm": (SVM + 1, 1)}
    assert "No baseline" in str(advise(made_up(machines), Y, 0))
    result = made_up(machines | {"constant": (SVM * 6, 0)})
    assert "predicting the mean gives 9.\n" in str(advise(result, Y, 0))


def test_many_repeats_do_not_hide_a_lead_that_often_fails():
    errors = np.tile([0.8, 0.8, 0.8, 1.1], 25)
    result = made_up({"svm": (errors, 1), "constant": (np.ones(100), 0)})
    assert "only 75 of 100 splits" in str(advise(result, Y, 0))


def test_a_gap_that_may_be_inside_the_margin_is_said_in_words():
    result = comparison(6)
    rows = result.results["model"] == "elm"
    result.results.loc[rows, "test_error"] = 2.02 + 0.1 * result.results["repeat"]
    html = render_report(result, Y, source="", notes=[], seed=0, reading="")
    assert "worse, perhaps by less than the margin" in html
    assert "unresolved" not in html


def test_the_advice_and_the_table_quote_the_paired_excess():
    # The ELM has the lower median, yet it is 10% worse on five splits of seven.
    svm = np.array([1, 1, 1, 2, 2, 2, 2.0])
    result = made_up(
        {"svm": (svm, 1), "elm": (svm * [1.1, 1.1, 1.1, 0.7, 0.7, 1.1, 1.1], 1)}
    )
    assert result.summary()["error"].item() == 1.4
    for text in (str(advise(result, Y, 0)), repr(result)):
        assert "+10.0" in text and "-30.0 to +10.0" in text and "1.4" not in text


def test_the_suggested_repeats_usually_settle_the_choice():
    rng = np.random.default_rng(0)

    def run(excess, n_repeats):
        elm = np.exp(rng.normal(excess, 0.06, n_repeats))
        return made_up({"svm": (np.ones(n_repeats), 1), "elm": (elm, 1)})

    settled = []
    for excess in [0, 0.01, 0.025] * 15:
        if more := re.search(r"--repeats (\d+)", str(advise(run(excess, 10), Y, 0))):
            again = advise(run(excess, int(more[1])), Y, 0)
            settled.append("for now" not in again.headline)
    assert len(settled) > 10 and np.mean(settled) > 0.6


@pytest.mark.parametrize("task", ["regression", "classification", "rare class"])
@pytest.mark.parametrize("model", ["svm", "elm", "ridge-elm", "linear", "boosting"])
def test_the_program_fits_what_was_compared(model, task):
    """On the comparison's own split, it makes the error that the comparison recorded."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(50, 10, 200), "b": rng.normal(0, 0.1, 200)})
    y = 100 + X["a"] + 80 * X["b"] + rng.normal(0, 3, 200)
    X.loc[::7, "b"] = np.nan
    if model == "svm":  # an ELM's weights would depend on the order of the categories
        X["c"] = pd.Categorical(rng.choice(["oak", "pine", None], 200))
    if task != "regression":
        y = (y > (150 if task == "classification" else 165)).map(
            {True: "high", False: "low"}
        )
    result = compare(
        X, y, sizes=[60], n_repeats=1, models=[model], test_size=100, rng=0
    )
    assert (result.score == "balanced error") == (task == "rare class")
    numbered = replace(as_table(X, y), numbers=np.arange(200)[:, None])
    pool, test = draw(TableSource(numbered, 100), result.results["seed"].item())
    train, test = pool.numbers[:60, 0], test.numbers[:, 0]

    names = {"X": X.iloc[train], "y": y.iloc[train]}
    exec(refit_program(result, Advice(model, 60, "", [], []), names["y"], "")[0], names)
    predicted, truth = names["model"].predict(X.iloc[test]), y.iloc[test]
    if task == "regression":
        error = np.mean((predicted - truth) ** 2) ** 0.5
    else:
        wrong = predicted != truth
        error = (wrong.groupby(truth).mean() if task == "rare class" else wrong).mean()
    assert error == pytest.approx(result.results["test_error"].item(), rel=2e-3)


@pytest.mark.parametrize(
    ("model", "tuned", "n_rows", "setting", "said"),
    [
        ("svm", {"C": 4}, 10_000, "C=4.0", ""),
        ("svm", {"C": 4}, 100_000, "n_components=1000", "rank 1,000"),
        ("elm", {"n_hidden": 50}, 100_000, "n_hidden=50", ""),
        ("elm", {"n_hidden": 400}, 400, "n_hidden=1600", "1,600 nodes"),
        (
            "ridge-elm",
            {"n_hidden": 8192, "alpha": 6},
            10**5,
            "alpha=3.0",
            "4,096 nodes",
        ),
    ],
)
def test_the_program_makes_room_for_every_row(model, tuned, n_rows, setting, said):
    result = made_up({model: (SVM, 1)})
    for key, value in tuned.items():
        result.results[f"param_{key}"] = value
    result.results["seed"] = 0
    y = pd.Series(np.zeros(n_rows))
    program, change = refit_program(result, Advice(model, 100, "", [], []), y, "")
    assert setting in program and "sample(" not in program
    assert said in change and bool(said) == bool(change)
