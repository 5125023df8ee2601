"""Functions with no `pure` and no regions, which take frozen data as they only read it."""
from fuzz.programs.grammar.outlining import outlined
from fuzz.programs.rule import Rules

# The marker keeps a body from writing its parameters, and the source does not say so.
_READER = "$pure $body return $frozenInt;"
_SELECTOR = "$pure $few $peek return $ref;"
_RECURSIVE_SELECTOR = "$pure $peek if dial < 2 { return $9(dial + 1, $2, $1); } return $ref;"
_TWO_ITEMS = {"ref1": "$ref", "ref2": "$ref"}
_READ_ARGUMENTS = [_TWO_ITEMS, {"ref1": "$ref", "itemsRef2": "$itemsRef"},
                   {"span1": "$span", "weak2": "$weak"}]

READING: Rules = {
    "reading": {"peekLast($ref)": 1, "heaviest($itemsRef)": 0.5,
                **{outlined(each, _READER, is_pure=False): 0.7 for each in _READ_ARGUMENTS}},
    "ref": {"lastIn($ref)": 0.5,
            **{outlined(_TWO_ITEMS, body, is_pure=False, result="ref"): 0.3
               for body in (_SELECTOR, _RECURSIVE_SELECTOR)}},
}

CHANGING: Rules = {
    "write": {"absorb($ref, $frozenRef);": 3},
    "frozenRef": {"$peek $ref": 3, "$ref": 1},
    "freeze": {"$new:ship1 = $ship; $new:ship2 = $ship; matchPower(&$1, &$2);": 0.5},
}
