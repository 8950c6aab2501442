"""The assignments' own checks, run on the reference, on other methods and on mistakes.

An assignment's mistakes are listed in mistakes/NAME.toml.
"""

import ast
import re
import tomllib
import traceback
import warnings
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

KIT = Path(__file__).parents[2] / "course/assignments"
MISTAKES = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).parent.glob("mistakes/*.toml"))
}
OTHER_METHODS = {
    "dual-solve": """
def solve_dual(problem):
    K, y, up, down, epsilon = problem
    d = np.zeros(len(y))
    while True:
        r = y - K @ d
        rise = np.where(d < up, r - np.where(d >= 0, epsilon, -epsilon), -np.inf)
        fall = np.where(d > -down, r - np.where(d > 0, epsilon, -epsilon), np.inf)
        i, j = rise.argmax(), fall.argmin()
        if rise[i] - fall[j] < 1e-4:
            return d
        room = min(up - d[i] if d[i] >= 0 else -d[i], d[j] if d[j] > 0 else d[j] + down)
        step = min(room, (rise[i] - fall[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12))
        d[i] += step
        d[j] -= step
""",
    "dual-bound": """
def most_above(n_points, C_above, C_below):
    return int(n_points / (1 + C_above / C_below))
""",
    "dual-intercept": """
def intercept(problem, d):
    K, y, up, down, epsilon = problem
    r, tol = y - K @ d, 1e-7
    low = (r - np.where(d > -tol, epsilon, -epsilon))[d < up - tol].max()
    high = (r - np.where(d > tol, epsilon, -epsilon))[d > tol - down].min()
    return (low + high) / 2
""",
    "least-squares-fit": """
def fit_weighted(H, y, weights, alpha):
    share, root = weights / weights.sum(), np.sqrt(weights)
    U, s, Vt = np.linalg.svd(root[:, None] * (H - share @ H), full_matrices=False)
    keep = s > 1e-12 * s[0]
    gains = s[keep] / (s[keep] ** 2 + alpha)
    beta = Vt[keep].T @ (gains * (U[:, keep].T @ (root * (y - share @ y))))
    return beta, share @ (y - H @ beta)
""",
    "least-squares-drop": """
def objective_drops(H, y, weights, alpha):
    def minimum(omega):
        beta, c = fit_weighted(H, y, omega, alpha)
        return omega @ (y - H @ beta - c) ** 2 + alpha * beta @ beta

    full = minimum(weights)
    return np.array([full - minimum(omega) for omega in weights * (1 - np.eye(len(y)))])
""",
    "capacity-shattered": """
from scipy.linalg import qr

def largest_shattered(H):
    return qr(H.T, pivoting=True)[2][: np.linalg.matrix_rank(H, tol=1e-9)]
""",
    "capacity-obstacle": """
from scipy.linalg import null_space

def find_obstacle(settings):
    s, t = np.transpose(settings)
    A = np.vstack([s == s[:, None], t == t[:, None]]).astype(float)
    for count in range(1, len(settings) + 1):
        v = null_space(A[:, :count], rcond=1e-10)
        if v.size:
            return np.pad(np.rint(v[:, 0] / v[-1, 0]), (0, len(settings) - count))
""",
    "study-tune": """
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

def tune_and_predict(candidates, X_train, y_train, stones_train, X_test):
    def error(model):
        folds = GroupKFold(3)
        guess = cross_val_predict(model, X_train, y_train, groups=stones_train, cv=folds)
        return np.mean((guess - y_train) ** 2)

    pipelines = [make_pipeline(StandardScaler(), clone(each)) for each in candidates]
    models = [TransformedTargetRegressor(p, transformer=StandardScaler()) for p in pipelines]
    return min(models, key=error).fit(X_train, y_train).predict(X_test)
""",
}


class Solved:
    """The names that an assignment's reference leaves, to try other answers against."""

    def __init__(self, name):
        self.cells = nbformat.read(KIT / f"source/{name}/{name}.ipynb", 4).cells
        self.code = {c.id: c.source for c in self.cells if c.cell_type == "code"}
        self.names, self.answer_before, self.hints = {}, {}, {}
        answer = None
        for cell in self.cells:
            if cell.id not in self.code:
                continue
            grading = cell.metadata.nbgrader
            answer = cell.id if grading.solution else answer
            self.answer_before[cell.id] = answer
            if not (grading.get("points") or cell.id.endswith("-picture")):
                self.run(cell.source)
        plt.close("all")

    def run(self, code, name="answer"):
        with warnings.catch_warnings(action="ignore"):
            exec(compile(code, name, "exec"), self.names)

    @contextmanager
    def trying(self, code):
        before = self.names.copy()
        try:
            self.run(code)
            yield
        finally:
            self.names.update(before)

    def visible(self, check):
        return self.code[check].partition("# BEGIN HIDDEN TESTS")[0]

    def hint(self, check, right, wrong):
        """What a student with this mistake is told, and by which line of the check."""
        if (check, right, wrong) not in self.hints:
            answer = self.code[self.answer_before[check]]
            assert right in answer
            with self.trying(answer.replace(right, wrong) if right else wrong):
                with pytest.raises(AssertionError) as caught:
                    self.run(self.code[check], check)
                frames = traceback.extract_tb(caught.tb)
                line = [each.lineno for each in frames if each.filename == check][-1]
                hidden = line > self.visible(check).count("\n")
                text = "HIDDEN" if hidden else str(caught.value)
                self.hints[check, right, wrong] = text, line
        return self.hints[check, right, wrong]


solved = cache(Solved)


@pytest.mark.parametrize(
    ("name", "check", "right", "wrong", "words"),
    [
        pytest.param(name, check, *mistake, id=f"{check}-{number}")
        for name, checks in MISTAKES.items()
        for check, mistakes in checks.items()
        for number, mistake in enumerate(mistakes, 1)
    ],
)
def test_a_mistake_gets_the_hint_that_fits_it(name, check, right, wrong, words):
    assert words in solved(name).hint(check, right, wrong)[0]


@pytest.mark.parametrize(
    "name", sorted(path.stem for path in KIT.glob("source/*/*.ipynb"))
)
def test_every_hint_is_tried_on_a_mistake(name):
    assert name in MISTAKES, f"list the mistakes in mistakes/{name}.toml"
    notebook = solved(name)
    for check in notebook.code:
        nodes = ast.walk(ast.parse(notebook.visible(check)))
        hints = {
            node.lineno for node in nodes if isinstance(node, ast.Assert | ast.Raise)
        }
        mistakes = MISTAKES[name].get(check, [])
        if check != notebook.answer_before[check]:
            assert hints <= {notebook.hint(check, *each[:2])[1] for each in mistakes}, (
                check
            )


@pytest.mark.parametrize("answer", OTHER_METHODS)
def test_another_correct_method_passes(answer):
    prefix = answer.rpartition("-")[0]
    (name,) = (name for name in MISTAKES if name.endswith(prefix))
    notebook = solved(name)
    checks = [
        c for c, a in notebook.answer_before.items() if a == answer and "check" in c
    ]
    assert checks
    with notebook.trying(OTHER_METHODS[answer]):
        for check in checks:
            notebook.run(notebook.code[check])


STIRLING = """
import math

def compression_bound(N, k, delta):
    def log_factorial(n):
        return n * math.log(n / math.e) + math.log(2 * math.pi * n) / 2

    if k == N:
        return 1
    log_sets = log_factorial(N) - log_factorial(k) - log_factorial(N - k)
    return 1 - math.exp((math.log(delta / N) - log_sets) / (N - k))
"""


@pytest.mark.parametrize(
    ("name", "check", "answer"),
    [
        ("1-dual", "dual-bound-check", OTHER_METHODS["dual-bound"]),
        ("5-forecast", "forecast-large-bound-check", STIRLING),
    ],
    ids=["floats", "Stirling"],
)
def test_rounding_that_the_visible_check_allows_passes_under_every_seed(
    name, check, answer
):
    notebook = solved(name)
    for seed in range(30):
        with notebook.trying(f"SEED = {seed}\n{answer}"):
            notebook.run(notebook.code[check])


@pytest.mark.parametrize("cutoff", ["1e-15", "1e-12", "1e-9"])
def test_a_cutoff_that_the_hidden_tests_may_fail_draws_a_warning(cutoff, capsys):
    notebook = solved("2-least-squares")
    with notebook.trying(notebook.code["least-squares-fit"].replace("1e-12", cutoff)):
        notebook.run(notebook.visible("least-squares-hard-fit-check"))
    assert ("Warning" in capsys.readouterr().out) == (cutoff != "1e-12")


@pytest.mark.parametrize("name", MISTAKES)
def test_the_stated_hours_are_the_sum_of_the_tasks_minutes(name):
    cells = nbformat.read(KIT / f"source/{name}/{name}.ipynb", 4).cells
    hours = re.search(r"Allow (\d+) to (\d+) hours", cells[0].source).groups()
    minutes = re.findall(r"\| (\d+)–(\d+) ", cells[0].source)
    tasks = re.findall(r"(?m)^## \d+\.", "\n".join(cell.source for cell in cells))
    assert len(minutes) == len(tasks)
    assert [sum(int(each[end]) for each in minutes) / 60 for end in (0, 1)] == [
        int(each) for each in hours
    ]
