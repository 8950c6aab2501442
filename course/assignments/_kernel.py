"""Talk to a process that may hang, die, lie or eat memory.

It speaks through pipes, where a Jupyter kernel would need sockets into the sandbox.
"""

import json
import time
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

import psutil

from assignments._download import printable
from assignments._notebook import Output, read_output
from assignments._sandbox import Limits, family, launch

LONGEST_REPLY = 2**25
SECONDS_TO_START = 120
DIED = "The kernel died."


class KernelLost(Exception):
    """The code ran out of time or memory, or ended its process."""


class Reply(NamedTuple):
    error: str  # the name of the exception, if there was one
    message: str
    outputs: list[Output]


def _reply(data: Any) -> Reply:
    try:
        outputs = [read_output(each) for each in data["outputs"]]
        error, message = printable(data["error"]), printable(data["message"])
    except (TypeError, KeyError, AttributeError):
        raise KernelLost(DIED) from None
    return Reply(error, message, [each for each in outputs if each.content])


def _megabytes(process: psutil.Process) -> float:
    total = 0
    for member in family(process):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total / 2**20


def _exchange(
    process: psutil.Popen, requests: SimpleQueue, replies: SimpleQueue
) -> None:
    """In a thread of its own, since the process may neither read nor write."""
    with suppress(OSError, ValueError, RuntimeError), process.stdout, process.stdin:
        for request in iter(requests.get, None):
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            replies.put([json.loads(process.stdout.readline(LONGEST_REPLY))])
    replies.put(None)


class Kernel(ExitStack):
    """A notebook's process or the judge's, which starts when needed, also once closed."""

    def __init__(self, limits: Limits, program: str = "_worker") -> None:
        super().__init__()
        self.limits, self._program = limits, program
        self._process: psutil.Popen = None

    def _start(self) -> None:
        process = self._process = self.enter_context(launch(self._program, self.limits))
        self._requests: SimpleQueue = SimpleQueue()
        self._replies: SimpleQueue = SimpleQueue()
        self.callback(setattr, self, "_process", None)
        self.callback(self._requests.put, None)
        queues = (self._requests, self._replies)
        Thread(target=_exchange, args=(process, *queues), daemon=True).start()
        try:
            self._ask({"run": ""}, time.monotonic() + SECONDS_TO_START)
        except KernelLost as reason:
            with suppress(psutil.Error):
                process.kill()
            cause = process.stderr.read().decode(errors="replace")[-500:] or reason
            self.close()
            raise ValueError(f"cannot start Python for grading: {cause}") from None

    def _ask(self, request: Any, deadline: float) -> Any:
        self._requests.put(request)
        while time.monotonic() < deadline:
            with suppress(Empty):
                if (answer := self._replies.get(timeout=0.25)) is None:
                    raise KernelLost(DIED)
                return answer[0]
            if _megabytes(self._process) > self.limits.megabytes:
                raise KernelLost(f"Stopped at {self.limits.megabytes} MB of memory.")
        seconds = self.limits.seconds
        raise KernelLost(f"Stopped after {seconds:g} s: an endless loop, or too slow.")

    def run(self, code: str, notebook: "Kernel | None" = None, **names: Any) -> Reply:
        """Run a cell. The judge may put questions to a `notebook`, but is itself the
        only one to say how the cell ended."""
        if self._process is None:
            self._start()
        deadline = time.monotonic() + self.limits.seconds
        try:
            data = self._ask({"run": code, **names}, deadline)
            while notebook and "ask" in data:
                data = self._ask([notebook._ask(data["ask"], deadline)], deadline)
            return _reply(data)
        except KernelLost:
            self.close()
            raise
