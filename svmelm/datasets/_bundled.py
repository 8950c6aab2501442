"""The public tables that the book uses."""

from importlib.resources import files

import pandas as pd

REGRESSIONS = (
    "abalone",
    "auto-mpg",
    "bike-sharing",
    "california",
    "check-times",
    "concrete",
    "diamonds",
    "flights",
    "hotel-rates",
    "king-county",
)
CLASSIFICATIONS = (
    "adult",
    "breast-cancer",
    "credit-default",
    "digits",
    "dna",
    "fashion",
    "letter",
    "optical-digits",
    "pen-digits",
    "satellite",
    "shuttle",
    "spambase",
    "vehicle",
)
NAMES = tuple(sorted(REGRESSIONS + CLASSIFICATIONS))
"""The names that :func:`load` accepts."""

# Diamonds' grades run from worst to best. Other categories are in alphabetical order.
GRADES = {
    "cut": ["Fair", "Good", "Very Good", "Premium", "Ideal"],
    "color": ["J", "I", "H", "G", "F", "E", "D"],
    "clarity": ["I1", "SI2", "SI1", "VS2", "VS1", "VVS2", "VVS1", "IF"],
}


def load(name: str, *, encode: bool = True) -> tuple[pd.DataFrame, pd.Series]:
    """Load a bundled table, unscaled and in its source's row order.

    Parameters
    ----------
    name : str
        One of ``NAMES``. The book's data credits describe each table and its source.
    encode : bool, default=True
        Replace each categorical input by one 0/1 column per category, placed after
        the numeric inputs. If False, such inputs are pandas categoricals.

    Returns
    -------
    X : DataFrame of shape (n_samples, n_features)
    y : Series of shape (n_samples,)
        Floats for regression; categorical text labels for classification.

    Examples
    --------
    >>> X, y = load("abalone")
    >>> X.shape, y.name
    ((4177, 10), 'rings')
    >>> list(X.columns[-3:])
    ['sex_F', 'sex_I', 'sex_M']
    """
    if name not in NAMES:
        raise ValueError(f"Unknown data set {name!r}; choose from {', '.join(NAMES)}.")
    if name in ("breast-cancer", "digits"):
        return _load_from_sklearn(name)

    with (files("svmelm.datasets") / "tables" / f"{name}.csv.gz").open("rb") as file:
        table = pd.read_csv(file, compression="gzip", encoding="utf-8")
    y = table.pop(table.columns[-1])
    y = y.astype(float) if name in REGRESSIONS else y.astype(str).astype("category")
    numeric = table.select_dtypes("number").columns
    categories = {column: pd.CategoricalDtype(GRADES.get(column)) for column in table}
    table = table.astype(categories | dict.fromkeys(numeric, float))
    return (pd.get_dummies(table, dtype=float) if encode else table), y


def _load_from_sklearn(name: str) -> tuple[pd.DataFrame, pd.Series]:
    from sklearn.datasets import load_breast_cancer, load_digits  # slow to import

    if name == "digits":
        source, target = load_digits(as_frame=True), "digit"
    else:
        source, target = load_breast_cancer(as_frame=True), "diagnosis"
    labels = source.target_names[source.target].astype(str)
    return source.data, pd.Series(labels, name=target, dtype="category")
