"""Equal calls of a function that loops and only reads, with and without a write between them.

They work on the data of `stock.py`. 8 is the function, 6 more data for it, and 1 a sum.
"""
from typing import NamedTuple

from fuzz.programs.grammar.stock import on_stock
from fuzz.programs.rule import Rules, merge


class Query(NamedTuple):
    """A function that adds up `term` for each `i` in `0..end`."""

    parameters: str
    arguments: str
    term: str
    end: str = "3"
    setup: str = ""
    # Statements that change what `setup` made, so that the function gives another result.
    writes: tuple[str, ...] = ()


QUERIES = {
    "List": Query("numbers &List<int>", "&$2", "numbers[i]", "numbers.len()"),
    "Prefix": Query("numbers ReadOnlySpan<int>, count int", "$2, $4 + dial / 2", "numbers[i]",
                    "count"),
    "Quotient": Query("divisor int", "$2[1]", "60 / divisor"),
    "Values": Query("items &List<Item>", "&$3", "items[i].value + items[i].extras.pair.left"),
    "Neighbours": Query("item &Item", "$3[0]", "lastIn(item).value + peerOf(item).value"),
    "Words": Query("words ReadOnlySpan<str>", "$7", "words[i].len()", "words.len()"),
    "Name": Query("name str", "$3[1].name", "ascii(name[i])", "name.len()"),
    "View": Query("numbers ReadOnlySpan<int>", "$6", "numbers[i]", setup="$2.span()"),
    "Bytes": Query("bytes ReadOnlySpan<u8>", "$6", "ascii(bytes[i])", setup="bytesOf($7[1])"),
    "Item": Query("item &Item", "$6", "item.value", setup="$3[1]"),
    "Weak": Query("item &&Item", "$6", "oneIf(lock(item).isEmpty())", setup="&&nextOf($3[1])"),
    "Refs": Query("items &List<&Item>", "&$6", "items[i].value", setup="newRefs(&$3)",
                  writes=("$6.reverse();", "set $6[0] = nextOf($6[0]);")),
    "Slot": Query("slot ref int", "ref $6", "slot", setup="dial",
                  writes=("set $6 += 1;", "store(ref $6, $6 + 2);")),
    "Fixed": Query("cells ReadOnlySpan<int>", "$6", "cells[i]", setup="[#4](n => n + dial)",
                   writes=("set $6[1] += 1;", "set $6 = [#4](n => n + 7);")),
    "Pair": Query("pair Pair", "$6", "pair.left", setup="Pair(dial, 1)",
                  writes=("set $6.left += 1;", "store(ref $6.left, $6.left + 2);")),
    "Table": Query("table &HashMap<int, int>", "&$6", "table.get(i).getOr(9)",
                   setup="newTable(3)", writes=("$6.put(1, $1 % 50);", "$6.remove(dial % 3);")),
    "Shape": Query("shape &Shape", "&$6", "weigh(shape)", setup="newShape(dial)",
                   writes=("disturb(&$6, &$3);", "set $6 = newShape($1 % 9);")),
    "Isolate": Query("item &Item", "$6.imm", "item.value", setup="'newItem(dial)",
                     writes=("set $6.rw.value += 1;", "set $6 = 'newChain(1);")),
    "Callback": Query("action &func(int) int", "&$6", "action(i)", setup="watcher($3[1])"),
}

# `@` is the call, and `~` what may come between two of them.
REPETITIONS = {
    "say(@); ~ say(@);": 4,
    "set $1 += @; ~ set $1 += @; ~ set $1 += @;": 2,
    "set $1 += @; if $flag { ~ set $1 += @; } else { ~ } say(@);": 2,
    "if $flag { set $1 += @; } ~ say(@);": 1,
    "$iterate { $looped ~ set $1 += @; $quit }": 4,
    "foreach _ in 0..dial % 3 { $looped set $1 += @; ~ }": 2,
    "foreach $bind:int5 in 0..4 { $looped if $5 >= dial { say(@); } ~ }": 2,
    "$iterate { $looped foreach _ in 0..2 { set $1 += @; } ~ }": 3,
    "say(@); $iterate { $looped ~ say(@); } say(@);": 1,
    "$new:counter5 = 0; while $5 < @ % 4 + 1 { $looped set $5 += 1; ~ } say($5);": 2,
    "say(@ + block { $pinned ~ @ });": 1,
}


def _repetitions(name: str, query: Query) -> dict[str, float]:
    function = (f"$name:function8⟦$attribute func $8({query.parameters}) int {{ sum = 0;"
                f" foreach i in 0..{query.end} {{ set sum += {query.term}; }}"
                " return sum % 1000; }⟧")
    setup = f"$free:private6 = {query.setup};" if query.setup else ""
    return {
        f"{function} {setup} "
        + repetition.replace("@", f"$8({query.arguments})").replace("~", f"$amid{name}"): weight
        for repetition, weight in REPETITIONS.items()}


def _rules_about(name: str, query: Query) -> Rules:
    """Only a query that makes nothing may run where the stock is frozen."""
    return {"repetition": _repetitions(name, query), f"amid{name}": {"$meddle": 3}}


READING = merge(*(_rules_about(name, query) for name, query in QUERIES.items() if not query.setup))

CHANGING = merge(
    {"statement": {"$repeated": 10},
     "repeated": on_stock("$new:counter1 = 0; $repetition say($1);")},
    *(_rules_about(name, query) for name, query in QUERIES.items() if query.setup),
    {f"amid{name}": dict.fromkeys((*query.writes, "$upset", "if $flag { $ruin }"), 0.7)
     for name, query in QUERIES.items()})
