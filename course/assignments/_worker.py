"""The process in which a notebook runs, and answers the judge's questions.

Nothing that it says is trusted, and it cannot see the rest of the kit.
"""

import base64
import io
import pickle
import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from assignments._wire import Line, encode

LONGEST_TEXT = 10_000
LARGEST_DISPLAY = 1_000_000
MOST_DISPLAYS = 8


class Shell(InteractiveShell):
    """IPython with no window to open, no traceback to draw and no way to quit."""

    def _do_nothing(self, *arguments: Any, **options: Any) -> None:
        pass

    enable_gui = showtraceback = showsyntaxerror = ask_exit = _do_nothing  # type: ignore


def run(shell: Shell, code: str) -> dict[str, Any]:
    with capture_output() as captured:
        result = shell.run_cell(code)
    outputs: list[dict[str, Any]] = [{"text": captured.stdout[-LONGEST_TEXT:]}]
    for display in captured.outputs[:MOST_DISPLAYS]:
        data = {
            kind: content
            for kind, content in display.data.items()
            if isinstance(content, str) and len(content) < LARGEST_DISPLAY
        }
        outputs.append({"data": data})
    error = result.error_before_exec or result.error_in_exec
    return {
        "error": type(error).__name__ if error else "",
        "message": str(error)[:500],
        "outputs": outputs,
    }


class Worker:
    def __init__(self) -> None:
        self.shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
        self.line = Line(int(sys.argv[1]))
        self.generators: dict[str, Any] = {}

    def _borrowed(self, token: tuple) -> Any:
        def call_back(*args: Any, **options: Any) -> Any:
            self.line.send({"call": key, "with": encode((args, options))})
            return self.serve()

        kind, key, *content = token
        if kind == "generator":
            return self.generators.setdefault(key, pickle.loads(content[0]))
        return self.shell.user_ns[key] if kind == "class" else call_back

    def _unpickled(self, text: str) -> Any:
        class Unpickler(pickle.Unpickler):
            persistent_load = staticmethod(self._borrowed)

        return Unpickler(io.BytesIO(base64.b64decode(text))).load()

    def _answer(self, request: dict[str, str]) -> dict[str, Any]:
        try:
            name = request.get("get") or request["call"]
            value = eval(name, self.shell.user_ns)
            if "call" in request:
                args, options = self._unpickled(request["with"])
                return {"value": encode(value(*args, **options))}
            return {"function": name} if callable(value) else {"value": encode(value)}
        except BaseException as error:
            lineage = [kind.__name__ for kind in type(error).__mro__]
            return {"raised": lineage, "message": str(error)[:500]}

    def serve(self) -> Any:
        """Return only with the result of a function that the judge lent."""
        while "value" not in (request := self.line.receive()):
            if "run" in request:
                self.line.send(run(self.shell, request["run"]))
            else:
                self.line.send(self._answer(request))
        return self._unpickled(request["value"])


if __name__ == "__main__":
    Worker().serve()
