"""`load_timings` has the columns and the experiments of release 0.1.0."""

from svmelm.study import load_timings

COLUMNS = {
    *("experiment", "data", "machine", "n_train", "repeat", "test_error", "n_test"),
    *("fit_seconds", "predict_seconds", "converged", "n_support", "n_iter", "solver"),
    *("param_C", "param_gamma", "param_epsilon"),
    *("param_n_hidden", "param_weight_scale", "param_alpha"),
    *("settings", "versions", "format"),
}
MACHINES = {
    "tuned": {"libsvm", "svm", "elm", "ridge-elm"},
    "wider": {"ridge-elm"},
    "frontier": {"libsvm", "elm", "ridge-elm"},  # our SVM races at low rank
    "fixed": {"libsvm", "svm", "elm"},
    "width": {"elm"},
    "search": {"three folds", "leave-one-out"},
}


def test_the_released_columns_and_experiments_are_there():
    timings = load_timings()
    assert set(timings) >= COLUMNS
    for experiment, machines in MACHINES.items():
        rows = timings[timings["experiment"] == experiment]
        assert set(rows["machine"]) >= machines, experiment


def test_wider_doubles_each_tuned_ridge_elm():
    ridge = load_timings().query("machine == 'ridge-elm'")
    widths = ridge.set_index(["experiment", "data", "n_train"])["param_n_hidden"]
    assert widths["wider"].equals(2 * widths["tuned"])
