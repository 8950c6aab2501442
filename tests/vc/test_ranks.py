import pytest

import certify_ranks
from svmelm.study._stored.resume import run_jobs
from svmelm.vc import load_ranks, rank_experiment

SETTINGS = ["activation", "n_features", "n_hidden", "weight_scale", "max_bits"]

# Every later release must open this. Never edit it: add the next format beside it.
FORMAT_ONE = (
    "format,activation,n_features,n_hidden,weight_scale,max_bits,seed,numerical_rank,"
    "certified_rank,bits,svmelm_version,numpy_version,python_flint_version\n"
    "1,tanh,2,10,1.0,4096,7,10,10,64,0.10,2.4.6,0.9.0\n"
)


def test_the_stored_table_is_the_whole_plan_and_all_certified():
    ranks = load_ranks()
    assert ranks[[*SETTINGS, "seed"]].to_dict("records") == certify_ranks.plan()
    assert ranks["seed"].nunique() == len(ranks) >= 1000
    assert set(ranks["activation"]) == {"sigmoid", "tanh", "sine"}
    assert {1, 20} <= set(ranks["n_features"])
    assert ranks["n_hidden"].max() == 200
    assert ranks["certified_rank"].equals(ranks["n_hidden"])


def test_a_sample_is_recomputed():
    ranks = load_ranks()
    sample = ranks.query("n_hidden <= 50 or (n_hidden == 100 and n_features == 2)")
    for row in sample.groupby(SETTINGS).sample(1, random_state=0).to_dict("records"):
        options = {name: row[name] for name in SETTINGS}
        trial = rank_experiment(**options, n_trials=1, rng=row["seed"]).iloc[0]
        assert trial["certified_rank"] == row["certified_rank"]
        # A singular value or a ball on the border may fall either way on another machine.
        assert abs(trial["numerical_rank"] - row["numerical_rank"]) <= 1
        assert row["bits"] / 2 <= trial["bits"] <= row["bits"] * 2


def test_a_resumed_run_gives_the_same_table(tmp_path):
    jobs = certify_ranks.jobs()[:6]
    run_jobs(jobs, tmp_path / "whole")
    run_jobs(jobs[:4], tmp_path / "resumed")
    assert run_jobs(jobs, tmp_path / "resumed") == 2
    whole, resumed = (tmp_path / name / "ranks.csv" for name in ("whole", "resumed"))
    assert resumed.read_bytes() == whole.read_bytes()


def test_format_one_opens(tmp_path):
    (tmp_path / "ranks.csv").write_text(FORMAT_ONE, encoding="utf-8")
    row = load_ranks(tmp_path / "ranks.csv").iloc[0]
    assert (row["seed"], row["certified_rank"], row["svmelm_version"]) == (
        7,
        10,
        "0.10",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FORMAT_ONE.replace("\n1,", "\n2,"), "not in format 1"),
        (FORMAT_ONE[:-20], "lacks"),
        ("name,age\nx,3\n", "lacks"),
    ],
)
def test_another_table_is_refused_and_left_alone(tmp_path, text, message):
    path = tmp_path / "ranks.csv"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        run_jobs(certify_ranks.jobs()[:1], tmp_path)
    assert path.read_text(encoding="utf-8") == text
