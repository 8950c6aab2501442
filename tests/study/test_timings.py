from svmelm.study import load_timings
from svmelm.study._stored import timings
from svmelm.study._stored.plan import Entry
from svmelm.study._stored.problems import PROBLEMS


def test_a_capped_solver_is_marked(monkeypatch):
    monkeypatch.setattr(timings, "LIBSVM_CAP", 3)
    settings = {"libsvm": {"gamma": 1.0}, "svm": {"gamma": 1.0}, "elm": {"n_hidden": 4}}
    fits = [(machine, 60, given) for machine, given in settings.items()]
    records = timings.time_fits("frontier", Entry(PROBLEMS["sinc"], "svm", 0), fits)
    assert [record["converged"] for record in records] == [False, True, True]


def test_every_machine_races_with_as_many_settings_and_draws():
    races = load_timings().query("experiment == 'frontier'")
    counts = races.groupby(["data", "machine"]).agg(
        settings=("setting", "nunique"), draws=("repeat", "nunique")
    )
    assert (counts["settings"] == 10).all() and (counts["draws"] == 3).all()
    assert (
        races.query("machine == 'libsvm' and data == 'diamonds' and repeat == 0")[
            "param_epsilon"
        ].nunique()
        == 3
    )


def test_the_timings_keep_their_documented_columns():
    assert set(load_timings()) >= {
        *("experiment", "data", "machine", "n_train", "repeat", "test_error", "n_test"),
        *(
            "fit_seconds",
            "predict_seconds",
            "converged",
            "n_support",
            "n_iter",
            "solver",
        ),
        *("param_C", "param_gamma", "param_epsilon", "param_n_hidden", "param_alpha"),
    }
