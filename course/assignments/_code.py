"""Read a student's code without running it."""

import ast
import symtable
import warnings

from IPython.core.inputtransformer2 import TransformerManager

PLACEHOLDER = "raise NotImplementedError()"


def parse(code: str) -> list[ast.stmt] | None:
    """The statements of a cell, with magics as calls. None if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(TransformerManager().transform_cell(code)).body
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return None


def _text(statements: list[ast.stmt]) -> str:
    return "\n".join(map(ast.unparse, statements))


def functions_in(code: str) -> list[tuple[str, str]]:
    """The name and the text, without comments or layout, of each outer function."""
    return [
        (node.name, ast.unparse(node))
        for node in parse(code) or []
        if isinstance(node, ast.FunctionDef)
    ]


def without_placeholders(code: str, stubs: dict[str, str], written: set[str]) -> str:
    """Drop what is left of the handout, where it would undo the student's work.

    That is the stub of a function that is `written` elsewhere, and a placeholder that
    was left in front of the student's own lines.
    """

    def cleared(body: list[ast.stmt]) -> list[ast.stmt]:
        return [node for node in body if ast.unparse(node) != PLACEHOLDER] or body

    statements = parse(code)
    if statements is None or PLACEHOLDER not in code:
        return code
    kept = []
    for node in cleared(statements):
        if isinstance(node, ast.FunctionDef) and node.name in stubs:
            if ast.unparse(node) != stubs[node.name]:
                node.body = cleared(node.body)
            elif node.name in written:
                continue
        kept.append(node)
    return _text(kept)


def plain(code: str) -> str:
    """Without comments, layout and magics."""
    lines = map(ast.unparse, parse(code) or [])
    return "\n".join(line for line in lines if not line.startswith("get_ipython()"))


def global_names(code: str) -> tuple[set[str], set[str]]:
    """Those that a cell reads, at any depth, and those that it assigns or defines."""
    tables = [symtable.symtable(plain(code), "cell", "exec")]
    assigned = {
        each.get_name() for each in tables[0].get_symbols() if each.is_assigned()
    }
    read = set()
    for table in tables:
        tables += table.get_children()
        symbols = table.get_symbols()
        read |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
    return read, assigned
