"""Chains of `map` and `filter`, of which some can be fused and some must not be.

They work on the data of `stock.py`. 5 is an element, 6 the last list, and 8 a view that is kept.
"""
from itertools import pairwise, product

from fuzz.programs.grammar.stock import given_stock, on_stock
from fuzz.programs.rule import Rules, merge

# What passes between stages, and the kind of the local that holds one.
ELEMENTS = {"Int": "int", "Text": "text", "Ref": "ref"}
# By their number of stages, the shares of chains.
LENGTHS = {1: 4, 2: 4, 3: 2}

SOURCES: Rules = {
    "sourceInt": {"$2": 8, "$2[1..3]": 1, "$view": 2, "newNumbers($4 + dial % 3)": 1,
                  "[3, 0, 5]": 1, "newShared($length)": 0.5, "$3[0].extras.marks": 0.5,
                  "$7[0].bytes().map($bind:byte5 => { int($5) })": 1},
    "sourceText": {"$7": 8, "$7[1..3]": 1, "$3[0].extras.tags": 1, "newWords(3)": 1},
    "sourceRef": {"$3": 6, "$3[1..3]": 1, "$itemsRef": 1, "$old:refs": 4},
}

# By the element that a stage takes and the one that it gives, what it computes.
RESULTS: Rules = {
    "IntToInt": {"$5 + 1": 4, "($5 + $4) % 100": 3, "60 / ($5 - 9 - dial) & 63": 2,
                 "$2[$5 % 3]": 2, "$2[$5 % (3 + dial)]": 2, "$3[$5 % 3].value": 2,
                 "total($2) % 100": 1, "say($5); $5": 1, "$captured ($5 + $reading) % 100": 2},
    "IntToText": {"$7[$5 % 3]": 4, "$7[$5 % (3 + dial)]": 1, "$3[$5 % 3].name": 2,
                  "newText($5)": 1, '"constant"': 1},
    "IntToRef": {"$3[$5 % 3]": 3, "$3[$5 % (2 + dial)]": 1},
    "TextToInt": {"$5.len()": 3, "ascii($5[$4 + dial])": 2, "weigh($5)": 1},
    "TextToText": {"$5": 3, "$5[0..4]": 1, '$5 + "+"': 1, "if $4 > 1 { $5 } else { $7[0] }": 2},
    "TextToRef": {"$3[$5.len() % 3]": 1},
    "RefToInt": {"$5.value": 4, "$5.extras.pair.left": 1, "peerOf($5).value": 1, "$4": 1,
                 "$5.extras.marks[dial]": 1},
    "RefToText": {"$5.name": 4, "$5.extras.tags[0]": 1, "nameOf(nextOf($5))": 1},
    "RefToRef": {"$5": 1, "nextOf($5)": 3, "peerOf($5)": 1},
}

TESTS: Rules = {
    "testInt": {"$5 % 2 == 0": 3, "$5 % 3 != $4": 3, "$5 != $2[1]": 2, "$2[$5 % 5] > 10": 1,
                "60 / ($5 - 9 - dial) != 30": 1, "say($5); $5 > 10": 0.5, "$captured $flag": 1},
    "testText": {"$5.len() > $4": 3, "$5 != $7[1]": 2, "$5[2 + dial] != 49": 1},
    "testRef": {"$5.value % 2 == 1": 3, "$5.value != $3[0].value + $4": 1, "dial != $4": 1,
                "$5.next.isEmpty() == ($4 > 1)": 1},
}

READING_USES: Rules = {
    "visitInt": {"say($5);": 3, "set $1 += $5;": 3},
    "visitText": {"say($5);": 3, "set $1 += $5.len();": 2},
    "visitRef": {"say($5.value);": 2, "set $1 += $5.value;": 3, "say($5.name);": 1, "": 1},
    "quit": {"": 8, "if $1 > 9 or dial == 2 { break; }": 2, "if $4 == dial { continue; }": 1,
             "if $danger { $returning return $result; }": 1, "$leave": 1},
    "summaryInt": {".sum()": 4, ".len()": 2, ".countWhere($bind:int5 => { $testInt })": 1,
                   ".fold(0, ($bind:int0, $bind:int5) => { ($0 * 3 + $5) % 100 })": 1,
                   ".indexWhere($bind:int5 => { $testInt }).getOr(9)": 1},
    "summaryText": {".len()": 2, '.join("/")': 1,
                    ".countWhere($bind:text5 => { $testText })": 1},
    "summaryRef": {".len()": 2, ".countWhere($bind:ref5 => { $testRef })": 1},
}


def _stages(taken: str, given: str) -> dict[str, float]:
    parameter = f"$bind:{ELEMENTS[taken]}5"
    stages = {f".map({parameter} => {{ ${taken}To{given} }})": 1.0}
    if taken == given:
        stages[f".filter({parameter} => {{ $test{taken} }})"] = 1.5
    return stages


def _chains_of(last: str) -> dict[str, float]:
    """A chain whose elements keep their type is the likelier, so that filters are common."""
    chains: dict[str, float] = {}
    for length, share in LENGTHS.items():
        weights = {}
        for earlier in product(ELEMENTS, repeat=length):
            steps = list(pairwise((*earlier, last)))
            stages = "".join(f"$stage{taken}{given}" for taken, given in steps)
            weights[f"$source{earlier[0]}{stages}"] = 2 ** sum(a == b for a, b in steps)
        total = sum(weights.values())
        chains |= {chain: share * weight / total for chain, weight in weights.items()}
    return chains


def _uses_of(element: str) -> dict[str, float]:
    """1 is a sum."""
    def loop_over(elements: str) -> str:
        return (f"foreach $bind:{ELEMENTS[element]}5 in {elements}"
                f" {{ $looped $meddle $visit{element} $quit }}")

    chain, summary = f"$chain{element}", f"$summary{element}"
    kept = f"$new:private6 = {chain}; $meddle"
    return {
        loop_over(chain): 8,
        f"say({chain}{summary});": 4,
        f"{kept} {loop_over('$6')}": 3,
        f"{kept} say($6{summary});": 2,
        f"{kept} $6$stage{element}Int;": 2,
        f"{kept} say($6.len()); {loop_over('$6')}": 1,
        f"{kept} {loop_over('$6')} $meddle say($6.len());": 1,
        f"{kept} if $flag {{ {loop_over('$6')} }}": 1,
        f"{kept} $iterate {{ $looped {loop_over('$6')} }}": 0.5,
        f"$iterate {{ $looped {loop_over(chain)} $meddle }}": 1,
    }


def _across_calls(element: str) -> dict[str, float]:
    """The list is made in one function, and used in another."""
    loop = f"foreach $bind:{ELEMENTS[element]}5 in $6 {{ $looped $meddle $visit{element} $quit }}"
    consumer = ("⟦func $9<T, F allows ref>(elements ReadOnlySpan<T>, visit &F) int"
                " where func(&F, &T) void { foreach each in elements { visit(each); }"
                " return elements.len(); }⟧")
    return {
        f"$new:private6 = $produced{element}; $meddle {loop}": 2,
        f"say($produced{element}$stage{element}Int$summaryInt);": 1,
        f"say($new:function9($chain{element}, $bind:{ELEMENTS[element]}5 =>"
        f" {{ $captured say($5); $few }}){consumer});": 1,
    }


READING = merge(
    SOURCES, RESULTS, TESTS, READING_USES,
    {f"stage{taken}{given}": _stages(taken, given) for taken, given in product(ELEMENTS, repeat=2)},
    {f"chain{element}": _chains_of(element) for element in ELEMENTS},
    *({"chainUse": _uses_of(element)} for element in ELEMENTS))

CHANGING = merge({
    "statement": {"$pipeline": 14},
    "pipeline": on_stock("$new:counter1 = 0; $staleRefs $chainUse say($1);"),
    "staleRefs": {"": 2, "$new:refs = newRefs(&$3); $meddle": 1},
    "IntToInt": {"set $2[0] += 1; $5": 1, "weigh(newLoud($5))": 0.5},
    "RefToInt": {"pester($5)": 1},
    "visitRef": {"set $5.value += 1;": 2, "cut($5);": 0.5},
    "chainUse": {
        "$new:private8 ReadOnlySpan<u8> = \"none\"; $new:private6 = $chainText;"
        " foreach $bind:text5 in $6 { $looped set $8 = $5; $meddle $quit }"
        " $release say(ascii($8[0]));": 8,
        # What the stages read goes after the list is made, or while the loop runs.
        "$new:private6 = $sourceRef$stageRefRef$stageRefInt; if $flag { $release }"
        " say($6$summaryInt);": 4,
        "foreach $bind:ref5 in $chainRef { $looped $visitRef if $flag { $release } $quit }": 4,
        "$new:private0 = newRefs(&$3); if $flag { $3.pop(); }"
        " foreach $bind:int5 in $0$stageRefRef$stageRefInt { $looped $visitInt $quit }": 3,
        "$new:private0 = bytesOf($7[1]); $new:private6 = $0.map($bind:byte5 => { ascii($5) });"
        " if $flag { $release } say($6$summaryInt);": 3,
        # A pure callee drops the isolate that has the last copy of the string that it views.
        "$free:private0 = 'newItem(dial); $free:private8 = $0.imm.name;"
        " $new:private6 = bytesOf($8); if $flag { set $8 = newText(1); }"
        " say($new:function9($move:0, $6));"
        "⟦$attribute pure func $9(owner 'Item, bytes ReadOnlySpan<u8>) int"
        " { numbers = bytes.map(byte => ascii(byte)); drop(owner); return numbers.sum(); }⟧": 1,
        "foreach $bind:private5 in $chainInt.map($bind:int0 => { newLoud($0) })"
        " { $looped say($5.number); $quit }": 1,
        "foreach $bind:private5 in $chainText.map($bind:text0 => { ($0, Some($0.len())) })"
        " { $looped $meddle sayBoth($5.0, $5.1.getOr(0)); $quit }": 2,
    },
    "release": {"$7.clear();": 2, "$3.clear();": 1, "$7.clear(); $3.clear();": 2, "$meddle": 2},
    "producedInt": {given_stock("$meddle return $chainInt;", False, "numbers", attribute=""): 1},
    "producedText": {given_stock("$meddle return $chainText;", False, "words", attribute=""): 1},
}, {"chainUse": _across_calls("Int")}, {"chainUse": _across_calls("Text")})
