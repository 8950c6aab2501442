"""The package's messages, with the commands' options in place of Python's keywords."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svmelm.datasets.files import Note

# The keyword that each command's messages may name, and its option.
_RENAMED = {"compare": {"n_components": "--components"}, "vc": {"n_hidden": "--hidden"}}
# Messages quote a user's text, which is then one token and so stays as it is.
_TOKEN = re.compile(r"""\w+'?|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""")


def sentence(note: "Note") -> str:
    return str(note._replace(advice=re.sub(r"`(\w+)`", r"--\1", note.advice)))


def explain(problem: object, command: str) -> str:
    """An error or a warning in words."""
    if note := getattr(problem, "note", None):  # the reader's Fault
        return sentence(note)
    options = _RENAMED.get(command, {})
    return _TOKEN.sub(lambda token: options.get(token[0], token[0]), str(problem))
