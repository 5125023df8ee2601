"""Data for code to read, and ways to change it that an optimizer which moves reads must notice.

2 is a list of numbers, 3 a list of items, 7 a list of words and 4 a number. Each list may be an
owner or a reference. Other statements reach them too, by the references that `STOCK` declares.
"""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.rule import Rules

STOCK = ("$new:private2 = newNumbers($length); $new:private3 = newItems(3);"
         " $new:private7 = newWords(4); $new:counter4 = 1 + dial % 2;"
         " $new:numbersRef = &$2; $new:itemsRef = &$3;")

_ARGUMENTS = {"numbersRef2": "&$2", "itemsRef3": "&$3", "wordsRef7": "&$7", "int4": "$4"}


def given_stock(body: str, is_pure: bool, result: str = "int",
                attribute: str = "$attribute") -> str:
    """A call of a new function in which the same digits name the stock."""
    return outlined(_ARGUMENTS, body, is_pure, result, attribute)


def on_stock(scene: str) -> dict[str, float]:
    """Statements that run `scene` beside the stock's owners, in a callee, and with it frozen."""
    return {
        f"block {{ {STOCK} {scene} }}": 4,
        f"block {{ {STOCK} {given_stock(f'{scene} return 0;', is_pure=False)}; }}": 2,
        f"block {{ {STOCK} {given_stock(f'$peek {scene} return 0;', is_pure=True)}; }}": 1,
    }


READING: Rules = {"meddle": {"": 8, "say($4);": 2, "$few": 2}}

CHANGING: Rules = {
    "meddle": {"$upset": 7, "if $flag { $upset }": 2, "if $danger { $ruin }": 3,
               "block { defer block { $upset }; }": 0.5, "$body": 1},
    "upset": {
        "set $2[$intIndex] += 1;": 3, "grow(&$2, $digit);": 2, "$2.reverse();": 0.5,
        "store(ref $2[1], $2[1] + 1);": 1, "set $2.span().asBytes()[0] += 1;": 0.5,
        "set $3[$intIndex].value += 1;": 3, "poke($3[1], $3[1].value + 1);": 1,
        "set $3[$intIndex].name = newText($3[0].name.len() * 9);": 2,
        "grow(&$3, newItem(1));": 1, "$3.swap(0, 2);": 0.5, "cut($3[$intIndex]);": 1,
        "set $3[1].extras.pair = Pair(dial, 7);": 0.5, "befriend($3[0], $3[2]);": 0.5,
        "_ = Bumper(&&$3[1]);": 1, "perform(Deferred<Item>($3[1]));": 0.5,
        "set $7[$intIndex] = newText($7[0].len() * 9);": 3, "grow(&$7, newText(1));": 1,
        "swap(ref $7[1], ref $3[1].name);": 0.5, "set $var:4 = ($4 + 1) % 3;": 3,
    },
    "ruin": {"$2.pop();": 1, "$2.clear();": 1, "set $2[1] = 0;": 1, "$3.pop();": 1,
             "$3.clear();": 1, "$3.set(1, newItem(2));": 1, "_ = Sweeper(&&$3);": 0.5,
             "$7.clear();": 2},
}
