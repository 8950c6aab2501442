"""How values pass between a notebook's process and the judge's.

Arguments go to the notebook as pickles, in which the judge's own functions are mere
tokens. What comes back is plain data: the judge unpickles and evaluates nothing.
"""

import base64
import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

LARGEST_FILE = 2**28
COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset, "list": list}


class Line:
    """A sandboxed program's end of its pipes to the kit: a line of JSON a message."""

    def __init__(self, memory: int) -> None:
        # The code gets empty streams, so that input() and print() miss these.
        self._in = os.fdopen(os.dup(0), encoding="ascii")
        self._out = os.fdopen(os.dup(1), "w", encoding="ascii")
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nothing, stream)
        if sys.platform == "linux":
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
            resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def receive(self) -> Any:
        if not (line := self._in.readline()):
            os._exit(0)  # without waiting for the notebook's threads
        return json.loads(line)

    def send(self, message: dict[str, Any]) -> None:
        print(json.dumps(message), file=self._out, flush=True)


def encode(value: Any) -> Any:
    """A notebook's value as JSON, in which a list is a tag and then its contents."""
    if isinstance(value, str | None) or type(value) in (bool, int, float):
        return value
    if type(value).__name__ == "arb":
        ends = (value.mid(), value.rad()) if value.is_finite() else ()
        return ["arb", *([hex(int(n)) for n in each.man_exp()] for each in ends)]
    if type(value).__name__ == "DataFrame":
        return ["frame", encode(list(value.columns)), encode(value.to_numpy())]
    if hasattr(value, "__array__"):
        import numpy as np

        array = np.asarray(value)
        if array.dtype.hasobject:
            return encode(array.tolist())
        content = base64.b64encode(array.tobytes()).decode()
        return ["array", array.dtype.str, array.shape, content]
    if isinstance(value, Mapping):
        return ["dict", *map(encode, value.items())]
    if hasattr(value, "_fields"):
        return ["record", type(value).__name__, *map(encode, value)]
    if isinstance(value, Iterable):
        tags = (tag for tag, kind in COLLECTIONS.items() if isinstance(value, kind))
        return [next(tags, "list"), *map(encode, value)]
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    return int(value) if hasattr(value, "__index__") else float(value)


def decode(data: Any, given: dict[str, Any]) -> Any:
    """A named tuple becomes one of its namesake among the `given` names, if any."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case ["arb", *ends]:
            from flint import arb

            pairs = [(int(digits, 16), int(power, 16)) for digits, power in ends]
            return arb(*pairs) if pairs else arb("nan")
        case ["frame", columns, rows]:
            from pandas import DataFrame

            return DataFrame(decode(rows, given), columns=decode(columns, given))
        case ["array", str(kind), list(shape), str(content)]:
            import numpy as np

            buffer = bytearray(base64.b64decode(content))
            return np.frombuffer(buffer, kind).reshape(shape)[()]  # refuses objects
        case ["dict", *items]:
            return dict(decode(each, given) for each in items)
        case ["record", str(name), *items]:
            make = getattr(given.get(name), "_make", tuple)
            return make(decode(each, given) for each in items)
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case [str(tag), *items] if tag in COLLECTIONS:
            return COLLECTIONS[tag](decode(each, given) for each in items)
    raise TypeError("The notebook's reply is not plain data.")
