"""Makes a program: a few functions with random signatures, each free to call those before it."""
import random
from dataclasses import dataclass

from fuzz.programs.expander import Expander, Unfillable
from fuzz.programs.grammar import BASE, Grammar
from fuzz.programs.grammar.statements import ownership_rules
from fuzz.programs.grammar.values import owner_values
from fuzz.programs.kinds import KINDS, OWNERS, POINTERS, SHARED
from fuzz.programs.rule import Rules, merge
from fuzz.programs.scope import Context, roles_for

# In statements, nested ones included. Most are small, since LLVM takes most of a test's time.
MAIN_SIZES = (2, 3, 3, 3, 4, 4, 5, 9)
HELPER_COUNTS = (0, 0, 0, 0, 0, 1, 1, 2)
HELPER_SIZES = (1, 2, 2, 3, 5)

LENT_KINDS = [*POINTERS, "ref", "itemsRef", "numbersRef", "text", "text", "shared", "label"]
RESULT_KINDS = ["int", "maybeInt", "maybeInt", "text", "item", "loud", "ref", "span"]
PURE_RESULT_KINDS = ["int", "maybeInt", "text", "item", "ref"]

# For each type argument, the kinds of an owner and of a borrow of it.
TYPE_ARGUMENTS = {"item": "$ref", "items": "$itemsRef", "shape": "$shapeRef", "text": "$text",
                  "loud": "&$old:loud", "parcel": "&$old:parcel"}

IN_GENERIC = Grammar({}, merge(owner_values("some"), owner_values("somes"), {
    "statement": {"$generic": 60},
    "generic": ownership_rules(["some", "somes"]) | {
        "say(weigh($lent));": 8, "$new:lent = $lent;": 4, "grow(&$old:somes, $some);": 2,
        "$new:some = $old:somes.pop();": 1},
    "lent": {"$old:lent": 3, "&$old:some": 2, "$old:somes[$index]": 1},
}))


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: list[str]
    result: str
    is_pure: bool = False
    is_generic: bool = False

    def head(self, names: list[str]) -> str:
        parameters = "".join(f", {name} {KINDS[kind].type}"
                             for name, kind in zip(names, self.parameters))
        result = KINDS[self.result].type
        if self.is_generic:
            return (f"func {self.name}<T, F allows ref>(dial int{parameters}) {result}"
                    " where func weigh(&T) int, func(&F, int) T")
        return f"{'pure ' * self.is_pure}func {self.name}(dial int{parameters}) {result}"

    def calls(self) -> Grammar:
        """The rules by which later functions call this one."""
        statement = "say($call);" if self.result == "int" else f"$new:{self.result} = $call;"
        if self.result == "maybeInt":
            statement = "say($call.getOr(0));"
        name = "callee" + "abcdefgh"[int(self.name[-1])]
        rules: Rules = {"statement": {statement.replace("$call", f"${name}"): 50},
                        name: dict.fromkeys(self._call_expressions(), 1)}
        only_reads = self.is_pure and self.result not in OWNERS
        return Grammar(rules, {}) if only_reads else Grammar({}, rules)

    def _call_expressions(self) -> list[str]:
        arguments = "".join(f", ${kind}" for kind in self.parameters)
        if not self.is_generic:
            return [f"{self.name}(dial{arguments})"]
        return [f"{self.name}<{KINDS[kind].type}>(dial"
                + arguments.replace("$some", f"${kind}").replace("$lent", borrow)
                .replace("$maker", f"(_ int) => {{ {KINDS[kind].fresh} }}") + ")"
                for kind, borrow in TYPE_ARGUMENTS.items()]


def random_signature(dice: random.Random, name: str) -> Signature:
    lent = dice.choices(LENT_KINDS, k=dice.randint(1, 3))
    flavour = dice.choice(("plain", "plain", "pure", "generic"))
    if flavour == "pure":
        result = dice.choice(PURE_RESULT_KINDS)
        # Beside a view of shared data, a reference would come back read-only.
        lent = [kind for kind in lent if result != "ref" or not KINDS[kind].is_view]
        return Signature(name, [*lent, "ref"], result, is_pure=True)
    if flavour == "generic":
        return Signature(name, [lent[0], "some", "lent", "maker"], "int", is_generic=True)
    owned = dice.choices([*OWNERS, *SHARED], k=dice.randint(0, 2))
    return Signature(name, lent + owned, dice.choice(RESULT_KINDS))


def write_function(dice: random.Random, grammar: Grammar, signature: Signature, size: int) -> str:
    while True:
        try:
            return _try_function(dice, grammar, signature, size)
        except Unfillable:
            continue


def _try_function(dice: random.Random, grammar: Grammar, signature: Signature, size: int) -> str:
    expander = Expander(dice, grammar.plus(IN_GENERIC) if signature.is_generic else grammar, size)
    parameters = [expander.new_local(kind, dice.choice(roles_for(kind)), depth=1, region=0)
                  for kind in signature.parameters]
    expander.declare(*parameters)
    context = Context(signature.result)
    if signature.is_pure:
        context = context.pure()
    body = expander.statements(size, context)
    ending = "frozenReturn" if signature.is_pure and signature.result in POINTERS else "return"
    body += expander.statement(context._replace(result=signature.result), ending)
    return f"{signature.head([each.name for each in parameters])} {{{body}}}"


def random_functions(dice: random.Random, entry: str) -> list[str]:
    """The last is `entry`, which takes only the dial."""
    grammar = BASE
    functions = []
    for number in range(dice.choice(HELPER_COUNTS)):
        signature = random_signature(dice, f"{entry}_{number}")
        attribute = dice.choice(("", "#!NoInline\n"))
        size = dice.choice(HELPER_SIZES)
        functions.append(attribute + write_function(dice, grammar, signature, size))
        grammar = grammar.plus(signature.calls())
    main = write_function(dice, grammar, Signature(entry, [], "maybeInt"), dice.choice(MAIN_SIZES))
    return [*functions, "#!NoInline\n" + main]
