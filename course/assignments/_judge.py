"""The process in which checks count. It holds the hidden tests, and no student's code.

A name that the student was asked to set is fetched from the notebook's process, and a
function is called there. This program cannot see the rest of the kit.
"""

import base64
import builtins
import io
import os
import pickle
import sys
import uuid
from functools import cache
from types import FunctionType
from typing import Any

from assignments._wire import Line, decode

CHECK = "__check__"


@cache
def _given_names(cells: tuple[str, ...]) -> dict[str, Any]:
    """The judge's own copy of the handout's data, made once for the whole class."""
    names: dict[str, Any] = {"__name__": CHECK}
    for cell in cells:
        exec(cell, names)
    return names


def _exception(lineage: list[str], message: str) -> Exception:
    """A built-in one, since even a class's name could carry a hidden input out."""
    for name in lineage:
        kind = vars(builtins).get(name)
        is_error = isinstance(kind, type) and issubclass(kind, Exception)
        if kind and is_error and kind is not StopIteration:  # which would end a loop
            return kind(message)
    return RuntimeError(message)


class Notebook:
    """The student's process, as one check sees it."""

    def __init__(self, line: Line, given: dict[str, Any]) -> None:
        self.line, self.given = line, given
        self.lent: dict[str, Any] = {}
        self.prefix = uuid.uuid4().hex

    def _token(self, value: Any) -> tuple | None:
        key = f"{self.prefix}-{id(value)}"
        if isinstance(value, type) and value.__module__ == CHECK:
            return "class", value.__name__
        if isinstance(value, FunctionType) and value.__module__ == CHECK:
            self.lent[key] = value
            return "function", key
        if type(value).__name__ in ("Generator", "RandomState"):
            # The notebook draws on from its own copy, and cannot steer the judge's.
            self.lent[key] = value
            return "generator", key, pickle.dumps(value)
        return None

    def _pickled(self, value: Any) -> str:
        class Pickler(pickle.Pickler):
            persistent_id = staticmethod(self._token)

        Pickler(file := io.BytesIO()).dump(value)
        return base64.b64encode(file.getvalue()).decode()

    def _ask(self, request: dict[str, str]) -> Any:
        while True:
            self.line.send({"ask": request})
            match self.line.receive()[0]:
                case {"value": data}:
                    return decode(data, self.given)
                case {"function": str(name)}:
                    return lambda *args, **options: self._ask(
                        {"call": name, "with": self._pickled((args, options))}
                    )
                case {"call": str(key), "with": data}:
                    args, options = decode(data, self.given)
                    request = {"value": self._pickled(self.lent[key](*args, **options))}
                case {"raised": list(lineage), "message": str(message)}:
                    raise _exception(lineage, message)
                case _:
                    raise RuntimeError("The notebook did not answer.")

    def fetch(self, name: str) -> Any:
        return self._ask({"get": name})


def main() -> None:
    os.environ["MPLBACKEND"] = "agg"
    line = Line(int(sys.argv[1]))
    while True:
        request, error, message = line.receive(), "", ""
        try:
            given = _given_names(tuple(request.get("given", ())))
            notebook = Notebook(line, given)
            asked = {name: notebook.fetch(name) for name in request.get("asked", ())}
            exec(request["run"], given | asked)
        except Exception as raised:
            error, message = type(raised).__name__, str(raised)[:500]
        line.send({"error": error, "message": message, "outputs": []})


if __name__ == "__main__":
    main()
