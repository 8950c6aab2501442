"""What release 0.1.0 (commit 792f33b) offered is still there, but for the changelog's breaks.

`interface-0.1.0.json` is this file's output when run as a script at the top of that
release's checkout. Never edit it: list a break below, with its step in CHANGELOG.md.
"""

import argparse
import importlib
import inspect
import json
import re
import runpy
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import svmelm

ROOT = Path(svmelm.__file__).resolve().parents[1]
ROOMS = ["kernels", "vc", "theory", "datasets", "study", "display", "notebooks"]
PROGRAMS = ["svmelm", "svmelm.study", "assignments"]
ESTIMATORS = ["SVR", "SVC", "LSSVR", "ELMRegressor", "ELMClassifier", "ELMRegressorCV"]

REMOVED = {(f"svmelm.{name}, fitted", "coef_") for name in ESTIMATORS[3:]}
NEW_DEFAULTS = {
    ("svmelm.ELMRegressor", "n_hidden"),
    ("svmelm.ELMClassifier", "n_hidden"),
    ("svmelm.ELMRegressorCV", "weight_scale"),
    *((f"svmelm.{name}", "fit_intercept") for name in ESTIMATORS[3:]),
}


def parameters(function):
    """Map each parameter to its position (None if keyword-only) and its default."""
    return {
        name: [
            None if p.kind is p.KEYWORD_ONLY else position,
            "required" if p.default is p.empty else repr(p.default),
        ]
        for position, (name, p) in enumerate(
            inspect.signature(function).parameters.items()
        )
    }


def callables_and_members():
    signatures, members = {}, {}
    for module in map(
        importlib.import_module, ["svmelm", *(f"svmelm.{r}" for r in ROOMS)]
    ):
        members[module.__name__] = sorted(module.__all__)
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if callable(value):
                signatures[path] = parameters(value)
            elif not inspect.ismodule(value):
                members[path] = sorted(value)
            if inspect.isclass(value):
                members[path] = [m for m in dir(value) if not m.startswith("_")]
                for member in members[path]:
                    method = getattr(value, member)
                    if getattr(method, "__module__", "").startswith("svmelm"):
                        signatures[f"{path}.{member}"] = parameters(method)
    X = np.random.default_rng(0).normal(size=(20, 2))
    for name in ESTIMATORS:
        model = getattr(svmelm, name)().fit(X, np.sign(X[:, 0]))
        members[f"svmelm.{name}, fitted"] = [
            m for m in dir(model) if re.fullmatch(r"[a-z].*_", m) and hasattr(model, m)
        ]
    makefile = (ROOT / "Makefile").read_text("utf-8")
    rules = re.findall(r"^([a-z][a-z -]*):(?!=)", makefile, re.MULTILINE)
    members["make"] = [target for rule in rules for target in rule.split()]
    return signatures, members


def parser_of(program):
    """Run a program as far as the reading of its arguments."""
    stop = {"autospec": True, "side_effect": SystemExit}
    with (
        mock.patch.object(argparse.ArgumentParser, "parse_args", **stop) as parse_args,
        suppress(SystemExit),
    ):
        runpy.run_path(find_spec(f"{program}.__main__").origin, run_name="__main__")
    return parse_args.call_args.args[0]


def commands(parser, command):
    """Yield each command with its options. A positional one goes by its place."""
    options, place = {}, 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield from commands(subparser, f"{command} {name}")
            continue
        default = action.default
        if isinstance(default, Path):
            default = (ROOT / default).resolve().relative_to(ROOT).as_posix()
        place += not action.option_strings
        for flag in action.option_strings or [f"argument {place}"]:
            options[flag] = {
                "default": "required"
                if action.required and action.nargs != "*"
                else repr(default),
                "values": action.nargs,
                "repeatable": isinstance(action, argparse._AppendAction),
                "choices": action.choices and list(action.choices),
            }
    yield command, options


def interface():
    signatures, members = callables_and_members()
    flags = dict(pair for p in PROGRAMS for pair in commands(parser_of(p), p))
    return {"signatures": signatures, "members": members, "commands": flags}


@pytest.fixture(scope="module")
def now():
    return interface()


@pytest.fixture(scope="module")
def released():
    return json.loads(Path(__file__).with_name("interface-0.1.0.json").read_bytes())


def test_names_attributes_and_make_targets_remain(released, now):
    missing = {
        (owner, name)
        for owner, names in released["members"].items()
        for name in set(names) - set(now["members"][owner])
    }
    assert missing == REMOVED


def test_parameters_keep_their_places_and_defaults(released, now):
    for name, old in released["signatures"].items():
        new = now["signatures"][name]
        for parameter, (position, default) in old.items():
            assert position in (None, new[parameter][0]), (name, parameter)
            kept = default in ("required", new[parameter][1])
            assert kept != ((name, parameter) in NEW_DEFAULTS), (name, parameter)
        assert all(new[added][1] != "required" for added in {*new} - {*old}), name


def test_options_keep_their_values_and_defaults(released, now):
    for command, old in released["commands"].items():
        new = now["commands"][command]
        for flag, before in old.items():
            after, where = new[flag], f"{command} {flag}"
            # A seed that is left out is the one in use, and only otherwise 0.
            if not (command.startswith("assignments") and flag == "--seed"):
                assert before["default"] in ("required", after["default"]), where
            assert before["values"] == after["values"], where
            assert before["repeatable"] == after["repeatable"], where
            if after["choices"]:
                assert set(before["choices"] or ["any"]) <= set(after["choices"]), where
        assert all(new[added]["default"] != "required" for added in {*new} - {*old})


if __name__ == "__main__":
    sections = [
        f'"{title}": {{\n'
        + ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in entries.items())
        + "\n}"
        for title, entries in interface().items()
    ]
    print("{\n" + ",\n".join(sections) + "\n}")
