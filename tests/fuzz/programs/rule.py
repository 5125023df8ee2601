"""The notation of the grammar. A rule is Glen source with holes in it.

    $NAME         one of the rules called NAME. Those named for a kind are expressions of that kind
    $body, $few   some statements; `$few` is often none
    $result       an expression that the function can return

    $new:KIND     declares a local, which is in scope after the next `;`
    $free:KIND    the same, for one that is sure to allow `set` and a move
    $bind:KIND    declares a local that is never set, for the block that opens next
    $old:KIND     names a local, to read or borrow it
    $other:KIND   the same, for one that has no digit here
    $var:KIND     names a local that can be set
    $move:KIND    moves a local
    $cycle:KIND   moves a local that the rule sets again at once, as even a loop may
    $refill:KIND  names a local that may have been moved, to set it

A digit after the kind, as in `$old:item1`, lets the rule and the rules below it name that local
again, as `$1` or as `$move:1`. A statement of `$body` or `$few` starts with no such names.

These holes give no text, and say what the rest of their block or rule is:

    $looped, $captured, $pure, $parallel   the body of a loop, lambda, pure block or parallel loop
    $pinned                                part of an expression, so it moves no outer local
    $returning, $breaking                  a path that ends in `return`, or in `break`
    $fallible                              code in a function that can use `?`
    $peek                                  code that sees only frozen locals, of one region
    $apart                                 a function's body, which sees only what it binds

Text between ⟦ and ⟧ is a declaration, and moves to the top level. `$new:function` or
`$new:Type` names one. So does `$name:Type3`, which gives no text, and leaves it to `$3`.
"""
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

# By name, each rule with its weight.
Rules = dict[str, dict[str, float]]

_TOKEN = re.compile(r"\$(?:(\w+):)?([A-Za-z]*)(\d?)|([{};])|([^${};]+)")


class Token(NamedTuple):
    """Either text, or the parts of a hole."""

    use: str
    name: str
    digit: str
    text: str


@cache
def tokens_of(rule: str) -> list[Token]:
    return [Token(use, name, digit, mark or text)
            for use, name, digit, mark, text in _TOKEN.findall(rule)]


def merge(*tables: Rules) -> Rules:
    merged: Rules = {}
    for table in tables:
        for name, rules in table.items():
            merged[name] = merged.get(name, {}) | rules
    return merged


def for_each(kinds: Iterable[str], rules: dict[str, float]) -> dict[str, float]:
    """Copies of `rules` with each kind in the place of `KIND`. The copies share the weight."""
    names = list(kinds)
    return {rule.replace("KIND", name): weight / len(names)
            for name in names for rule, weight in rules.items()}
