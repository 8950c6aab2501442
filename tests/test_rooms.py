"""A room of the package imports only from the rows below its own, and names are unique."""

import ast
import re
from collections import defaultdict
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

import svmelm

PACKAGE = Path(__file__).parents[1] / "svmelm"

ROWS = [  # from the bottom up, as in docs/developing.md
    {"_checks", "_tables"},
    {"kernels"},
    {"svm", "elm"},
    {"vc", "theory"},
    {"datasets"},
    {"display", "notebooks"},
    {"study"},
    {"experiments"},
    {"cli"},
]
HEIGHT = {room: height for height, row in enumerate(ROWS) for room in row}
TOPS = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
ROOMS = {top.removesuffix(".py") for top in TOPS if not top.startswith("__")}


def imported_rooms(source, package):
    """Yield each room that the source imports, at any depth."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        else:
            names = [a.name for a in node.names] if isinstance(node, ast.Import) else []
        for top, room, *_ in (name.split(".") for name in names if "." in name):
            if top == "svmelm" and room != "__version__":
                yield room


def test_every_way_to_import_is_seen():
    source = """
import numpy.linalg, svmelm.vc
from ..study._a import b
from . import _c
def f():
    from svmelm import display
"""
    found = set(imported_rooms(source, "svmelm.elm"))
    assert found == {"vc", "study", "elm", "display"}


@pytest.mark.parametrize("room", sorted(ROOMS))
def test_imports_point_down(room):
    assert room in HEIGHT, f"Give {room} a row here and in docs/developing.md."
    upward = []
    for path in [*PACKAGE.glob(f"{room}.py"), *PACKAGE.glob(f"{room}/**/*.py")]:
        name = path.relative_to(PACKAGE).as_posix()
        package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
        for imported in imported_rooms(path.read_text("utf-8"), package):
            other = svmelm._ROOMS.get(imported, imported)  # svmelm.SVR is in svm
            if other != room and HEIGHT[other] >= HEIGHT[room]:
                upward.append(f"{name} imports {other}")
    assert upward == []


@pytest.mark.parametrize("room", [room for room in sorted(ROOMS) if room[0] != "_"])
def test_each_documented_name_is_defined_in_its_room(room):
    module = import_module(f"svmelm.{room}")
    for name in module.__all__:
        home = getattr(vars(module)[name], "__module__", module.__name__)
        assert home.split(".")[:2] == ["svmelm", room], name


def test_the_package_imports_nothing_of_the_authors():
    folders = [PACKAGE.parent / name for name in ("course", "scripts")]
    names = "|".join(path.stem for folder in folders for path in folder.iterdir())
    for path in PACKAGE.rglob("*.py"):
        text = path.read_text("utf-8")
        assert not re.search(rf"(?m)^\s*(from|import) ({names})\b", text), path


def test_no_two_classes_or_types_share_a_name():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        defined = r"(?m)^(?:class )?([A-Z]+[a-z]\w*)(?:[(:]| = )"
        for name in re.findall(defined, path.read_text("utf-8")):
            homes[name].append(path.relative_to(PACKAGE).as_posix())
    assert {"Dual", "Seed", "Model"} <= homes.keys()
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
