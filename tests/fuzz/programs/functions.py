"""Makes a program: a few functions with random signatures, each free to call those before it."""
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from fuzz.programs.expander import Expander, Unfillable
from fuzz.programs.grammar import BASE, Grammar
from fuzz.programs.grammar.outlining import NO_INLINE
from fuzz.programs.grammar.statements import ownership_rules
from fuzz.programs.grammar.values import owner_values
from fuzz.programs.kinds import KINDS, OWNERS, POINTERS, SHARED
from fuzz.programs.rule import Rules, merge
from fuzz.programs.scope import Context, Role, roles_for

# In statements, nested ones included. Most are small, since LLVM takes most of a test's time.
MAIN_SIZES = (1, 2, 2, 3, 3, 3, 4, 8)
HELPER_COUNTS = (0, 0, 0, 0, 0, 0, 0, 1, 1, 2)
HELPER_SIZES = (1, 2, 2, 3, 5)

LENT_KINDS = [*POINTERS, "ref", "itemsRef", "numbersRef", "text", "text", "shared", "label"]
RESULT_KINDS = ["int", "maybeInt", "maybeInt", "text", "item", "loud", "ref", "span"]
PURE_RESULT_KINDS = ["int", "maybeInt", "text", "item", "ref"]

# For each type argument, by its kind, an expression that borrows one.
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

    def role_for(self, dice: random.Random, kind: str) -> Role:
        """A view parameter of a pure function cannot be set to a view of shared data."""
        if self.is_pure and KINDS[kind].is_view:
            return Role.NEVER_SET
        return dice.choice(roles_for(kind))

    def calls(self) -> Grammar:
        """The rules by which later functions call this one."""
        statement = "say($call);" if self.result == "int" else f"$new:{self.result} = $call;"
        if self.result == "maybeInt":
            statement = "say($call.getOr(0));"
        expressions = self._call_expressions()
        calls = {statement.replace("$call", each): 1 / len(expressions) for each in expressions}
        rules: Rules = {"statement": {"$call": 15}, "call": calls}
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


def _write_function(dice: random.Random, grammar: Grammar, signature: Signature, size: int,
                    ending: Sequence[str]) -> str:
    """`ending` names the rules of its last statements."""
    while True:
        expander = Expander(dice, grammar, signature.name, size)
        parameters = [expander.new_local(kind, signature.role_for(dice, kind), depth=1, region=0)
                      for kind in signature.parameters]
        expander.declare(*parameters)
        context = Context(signature.result)
        if signature.is_pure:
            context = context.pure()
        body = expander.statements(size, context)
        with suppress(Unfillable):
            context = context._replace(result=signature.result)
            body += "".join(expander.statement(context, name) for name in ending)
            return f"{signature.head([each.name for each in parameters])} {{{body}}}"


def _write_helper(dice: random.Random, grammar: Grammar, signature: Signature) -> str:
    if signature.is_generic:
        grammar = grammar.plus(IN_GENERIC)
    ending = "frozenReturn" if signature.is_pure and signature.result in POINTERS else "return"
    return dice.choice(("", NO_INLINE)) + _write_function(
        dice, grammar, signature, dice.choice(HELPER_SIZES), [ending])


def random_functions(dice: random.Random, entry: str) -> list[str]:
    """The last is `entry`, which takes only the dial."""
    grammar = BASE
    helpers = []
    for number in range(dice.choice(HELPER_COUNTS)):
        signature = random_signature(dice, f"{entry}_{number}")
        helpers.append(_write_helper(dice, grammar, signature))
        grammar = grammar.plus(signature.calls())
    main = _write_function(dice, grammar, Signature(entry, [], "maybeInt"), dice.choice(MAIN_SIZES),
                           ["call", "return"] if helpers else ["return"])
    return [*helpers, NO_INLINE + main]
