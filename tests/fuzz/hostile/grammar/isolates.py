"""Pointers that try to leave an opened isolate, or to enter it, by way of calls and conversions.

1 is the isolate, and 2 a pointer that may have come out of it.
"""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.kinds import KINDS
from fuzz.programs.rule import Rules, merge

# By the isolate's kind, the kinds of pointer that it can give, and how. `@` is the opened isolate.
EXITS = {
    "isolate": {"ref": ["nextOf(@)", "either($flag, @, $ref)", "@", "same(@)", "lock(&&@).get()"],
                "bytes": ["bytesOf(@.name)", "bytesOf(nameOf(@))"],
                "span": ["@.extras.marks.slice(0)"]},
    "isolatedItems": {"ref": ["@.last()", "lastOf(@)", "@[0]", "@.get(1)", "lastOf(@.span())",
                              "newRefs(@)[0]", "@.slice(1)[0]"],
                      "itemsRef": ["@", "relay(@)"]},
    "isolatedNumbers": {"view": ["viewOf(@)", "viewOf(@[0..3])"],
                        "span": ["@.span()", "@.slice(1)"], "numbersRef": ["same(@)"]},
    "isolatedArray": {"view": ["viewOf(@)"], "span": ["@.slice(0)", "Cursor(@, 0).numbers"]},
    "isolatedCircle": {"shapeRef": ["asShape(@)", "same<&Shape>(@)"]},
}

# Ways to pass a pointer on, which keep its type.
DETOURS = {"@": 8, "same(@)": 1, "Some(@).get()": 1, "(@, 1).0": 1, "(block { @ })": 1,
           "(pure block { @ })": 0.5, "(if dial < 9 { @ } else { @ })": 1}

# By the isolate's kind, calls that may store a pointer on the other side of its border.
CROSSINGS = {
    "isolate": ["befriend($ref, @);", "befriend(@, $ref);", "grow(&$old:refs, @);",
                "befriend(@, newItem(1));"],
    "isolatedItems": ["grow(@, $item);", "grow(@, linked($text, None(), Some($ref)));",
                      "$new:item = @.pop();", "befriend(@.last(), $ref);",
                      "befriend($ref, lastOf(@));", "swap(ref @.span()[0], ref $var:item);"],
}


def _ending(isolate: str) -> dict[str, float]:
    ordinary = KINDS[isolate].type.removeprefix("'")
    return {"": 1, "drop($move:1);": 1, f"block {{ $new:private {ordinary} = $move:1; }}": 1}


def _rules_about(isolate: str, pointer: str) -> Rules:
    exit_name = f"exit{isolate}{pointer}"
    story = f"$use{pointer} $end{isolate} $use{pointer}"
    in_callee = outlined({f"{pointer}2": "$2", f"{isolate}1": "$move:1"},
                         f"$end{isolate} block {{ $peek $use{pointer} }} return 0;", is_pure=True)
    takings = {f"$free:{pointer}2 = ${exit_name};": 3,
               f"$free:{pointer}2 = ${pointer}; set $2 = ${exit_name};": 1}
    return {
        "assault": {f"$free:{isolate}1 = ${isolate}Anew; {taking} $few {use}": weight
                    for taking, weight in takings.items() for use in (story, f"{in_callee};")},
        exit_name: {detour.replace("@", f"$direct{exit_name}"): weight
                    for detour, weight in DETOURS.items()},
        f"direct{exit_name}": {each.replace("@", "$1.$permission"): 1
                               for each in EXITS[isolate][pointer]},
        f"end{isolate}": _ending(isolate),
    }


RULES = merge(
    {"assault": {f"$free:{isolate}1 = ${isolate}Anew; {crossing.replace('@', '$1.$permission')}"
                 f" $few $end{isolate} $few": 1
                 for isolate, crossings in CROSSINGS.items() for crossing in crossings}},
    *(_rules_about(isolate, pointer) for isolate in EXITS for pointer in EXITS[isolate]))
