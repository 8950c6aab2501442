"""One assignment with one seed: what the instructor has, and what students were given."""

from dataclasses import dataclass

from nbformat import NotebookNode

from assignments._code import functions_in, global_names, plain
from assignments._release import student_copy
from assignments._sources import (
    Question,
    is_answer,
    is_check,
    load_source,
    name_of,
    questions_of,
)


@dataclass
class Assignment:
    name: str
    seed: int
    source: NotebookNode
    handout: dict[str, NotebookNode]  # the student copy's cells, by name
    questions: list[Question]
    stubs: dict[str, str]  # each function to be written, as it was handed out
    variables: set[str]  # the names that stay undefined while an answer is missing
    # For each check: the cells that the judge runs itself, and the names that it fetches.
    contexts: dict[str, dict[str, list[str]]]


def load_assignment(name: str, seed: int) -> Assignment:
    source = load_source(name, seed)
    handout = {name_of(cell): cell for cell in student_copy(name, seed).cells}
    answers = [c for c in source.cells if is_answer(c) and c.cell_type == "code"]
    stubs = {
        function: text
        for cell in answers
        for function, text in functions_in(handout[name_of(cell)].source)
    }
    given: list[str] = []
    students: set[str] = set()
    contexts = {}
    for cell in (each for each in source.cells if each.cell_type == "code"):
        read, assigned = global_names(cell.source)
        if is_check(cell):
            asked = sorted((read - assigned) & students)
            contexts[name_of(cell)] = {"given": given.copy(), "asked": asked}
        elif is_answer(cell) or (read - assigned) & students:
            students |= assigned
        else:
            given.append(plain(cell.source))
            students -= assigned
    questions, variables = questions_of(source), students - stubs.keys()
    return Assignment(
        name, seed, source, handout, questions, stubs, variables, contexts
    )
