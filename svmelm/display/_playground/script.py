"""The code in js/ as one script, since a page opened from disk may not import modules.

`pip install` has to work without npm, which rules out a bundler. The sources keep to the
two forms handled here: `import { a, b } from "./file.js";` and `export` before a definition.
"""

import json
import re
from pathlib import Path

from svmelm.display._playground.presets import presets

SOURCES = Path(__file__).resolve().parent / "js"
IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|function\*?|class) (\w+))", re.MULTILINE)


def linked() -> str:
    """Each module in a scope of its own, after those that it imports; then `mount`."""
    modules: dict[str, str] = {}

    def include(path: Path) -> str:
        name = path.resolve().relative_to(SOURCES).as_posix()
        slot = f"modules[{json.dumps(name)}]"
        if name not in modules:
            code = IMPORT.sub(
                lambda line: f"const {line[1]} = {include(path.parent / line[2])};",
                path.read_text(encoding="utf-8"),
            )
            body = (
                f"{EXPORT.sub('', code)}return {{ {', '.join(EXPORT.findall(code))} }};"
            )
            modules[name] = f"{slot} = (() => {{\n{body}\n}})();\n"
        return slot

    main = include(SOURCES / "main.js")
    css = (SOURCES / "style.css").read_text(encoding="utf-8")
    return (
        f"const modules = {{}};\n{''.join(modules.values())}"
        f"const presets = {json.dumps(presets())};\nconst css = {json.dumps(css)};\n"
        f"const mount = (root) => {main}.mount(root, presets, css);\n"
    )
