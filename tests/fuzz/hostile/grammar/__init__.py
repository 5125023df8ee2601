"""Rules in the notation of `programs/rule.py` that heed types, and ignore regions and scopes.

Each theme is the grammar of well-typed programs with these added. It starts from `$assault`.
"""
from fuzz.hostile.grammar import (frozen, inference, isolates, loops, openings, smuggling, tasks,
                                  views)
from fuzz.programs.grammar import BASE, Grammar
from fuzz.programs.rule import Rules


def _extended(*tables: Rules) -> list[Grammar]:
    return [BASE.plus(Grammar({}, rules)) for rules in tables]


THEMES = {
    "views": _extended(*map(views.rules_about, views.TARGETS)),
    "frozen": _extended(frozen.RULES),
    "isolates": _extended(isolates.RULES),
    "inference": _extended(inference.RULES),
    "openings": _extended(openings.RULES),
    "smuggling": _extended(smuggling.RULES),
    "loops": _extended(loops.RULES),
    "tasks": _extended(tasks.RULES),
}
