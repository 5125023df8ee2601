"""Small changes to a program, after which it has a fair chance of still being valid."""
import random
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from fuzz import vocabulary
from fuzz.tokens import Program, Token, spell

Part = TypeVar("Part")

_DECLARED_NAME = re.compile(r"\b(?:func|struct|enum|interface|const) (\w+)")
_MAIN_BODY = re.compile(r"\bfunc main\(\) \{(.*)\}", re.DOTALL)


class _NoPlace(Exception):
    """The program has nothing that this mutation could change."""


class Mutator:
    """`donors` are the programs that parts may be taken from."""

    def __init__(self, dice: random.Random, donors: Sequence[Program]) -> None:
        self.dice = dice
        self.donors = donors

    def mutate(self, program: Program) -> Program:
        weights: dict[Callable[[Program], Program], int] = {
            self._swap_name: 5, self._swap_word: 3, self._swap_type_everywhere: 4,
            self._wrap_type: 2, self._swap_literal: 2, self._add_modifier: 4,
            self._remove_modifier: 3, self._swap_operand: 4, self._wrap_operand: 8,
            self._use_name: 4, self._remove_statement: 2, self._move_statement: 2,
            self._wrap_statements: 5, self._splice: 1,
        }
        while True:
            [mutation] = self.dice.choices(list(weights), list(weights.values()))
            try:
                mutant = mutation(program)
            except _NoPlace:
                continue
            if mutant.tokens != program.tokens:
                return mutant

    def _swap_name(self, program: Program) -> Program:
        """For one that has the same neighbour somewhere, and so may be of the same kind."""
        index = self._pick_token(program, lambda token: token.is_name)
        side = self._pick((-1, 1))
        names = [token.text for other, token in enumerate(program.tokens) if token.is_name
                 and program.text_at(other + side) == program.text_at(index + side)]
        return program.rewrite(_one(index), self._pick(names))

    def _swap_word(self, program: Program) -> Program:
        group = self._pick(vocabulary.ALIKE)
        index = self._pick_token(program, lambda token: token.text in group)
        return program.rewrite(_one(index), f"{self._pick(group)} ")

    def _swap_type_everywhere(self, program: Program) -> Program:
        """In the whole program or one declaration, so that its uses still agree."""
        old = program.text_at(self._pick_token(program, _is_type))
        templates = self._pick((vocabulary.NUMBER_TYPES, vocabulary.TYPES, ("&@", "&&@")))
        new = self._pick(templates).replace("@", old)
        part = self._pick((slice(0, len(program.tokens)), self._pick(program.declarations)))
        return program.replace(part, spell([
            Token(token.space, new) if token.text == old and _names_a_type(program, index)
            else token for index, token in enumerate(program.tokens[part], part.start)]))

    def _wrap_type(self, program: Program) -> Program:
        index = self._pick_token(program, _is_type)
        return program.rewrite(_one(index), self._pick(vocabulary.TYPES))

    def _swap_literal(self, program: Program) -> Program:
        index = self._pick_token(program, lambda token: token.is_literal)
        is_string = program.text_at(index).startswith('"')
        literals = vocabulary.STRINGS if is_string else vocabulary.NUMBERS
        return program.rewrite(_one(index), self._pick(literals))

    def _add_modifier(self, program: Program) -> Program:
        modifier, words = self._pick(list(vocabulary.MODIFIERS.items()))
        if self.dice.random() < 0.5:
            index = self._pick_token(program, lambda token: token.text in words)
            return program.rewrite(_one(index), f"{modifier} @")
        index = self._pick_token(program, lambda token: token.is_name)
        prefix, suffix = self._pick(vocabulary.PREFIXES), self._pick(vocabulary.SUFFIXES)
        return program.rewrite(_one(index), self._pick((f"{prefix}@", f"@{suffix}")))

    def _remove_modifier(self, program: Program) -> Program:
        modifiers = " ".join((*vocabulary.MODIFIERS, *vocabulary.PREFIXES, *vocabulary.SUFFIXES))
        index = self._pick_token(program, lambda token: token.text in modifiers.split())
        return program.rewrite(_one(index), "")

    def _swap_operand(self, program: Program) -> Program:
        target = self._pick(program.operands)
        source = self._pick_near(program.operands, target)
        return program.rewrite(target, program.quote(source))

    def _wrap_operand(self, program: Program) -> Program:
        return program.rewrite(self._pick(program.operands), self._pick(vocabulary.OPERANDS))

    def _use_name(self, program: Program) -> Program:
        operand = self._pick(program.operands)
        value = program.quote(self._pick((operand, _one(operand.start)))).strip()
        use = self._pick(vocabulary.USES).replace("@", value)
        return program.rewrite(self._pick_near(program.statements, operand), f"{use} @")

    def _remove_statement(self, program: Program) -> Program:
        return program.replace(self._pick(program.statements), "")

    def _move_statement(self, program: Program) -> Program:
        source = self._pick(program.statements)
        rest = self._pick((program, program.replace(source, "")))
        target = self._pick_near(rest.statements, source)
        return rest.replace(slice(target.start, target.start), program.quote(source))

    def _wrap_statements(self, program: Program) -> Program:
        """One statement, or all from there to the end of the block, which keeps names in scope."""
        statement = self._pick(program.statements)
        block_end = min(end for start, end in program.brackets.items()
                        if start < statement.start < end)
        part = self._pick((statement, slice(statement.start, block_end)))
        return program.rewrite(part, self._pick(vocabulary.STATEMENTS))

    def _splice(self, program: Program) -> Program:
        """Adds a donor's declarations, and puts the body of its `main` among the statements."""
        donor = self._pick(self.donors)
        declarations = [donor.quote(part) for part in donor.declarations]
        body = self._pick([main[1] for text in declarations if (main := _MAIN_BODY.search(text))])
        taken = set(_DECLARED_NAME.findall(str(program)))
        added = [text for text in declarations if taken.isdisjoint(_DECLARED_NAME.findall(text))]
        target = self._pick(program.statements)
        host = program.replace(slice(target.start, target.start), f" block {{{body}}}")
        return Program("".join(added) + f"\n{host}")

    def _pick(self, parts: Sequence[Part]) -> Part:
        if not parts:
            raise _NoPlace
        return self.dice.choice(parts)

    def _pick_token(self, program: Program, fits: Callable[[Token], bool]) -> int:
        return self._pick([index for index, token in enumerate(program.tokens) if fits(token)])

    def _pick_near(self, parts: Sequence[slice], place: slice) -> slice:
        """One of the closest, which is likely to have the same names in scope."""
        def distance(part: slice) -> int:
            return abs(int(part.start - place.start))

        return self._pick(sorted(parts, key=distance)[:8])


def _one(index: int) -> slice:
    return slice(index, index + 1)


def _is_type(token: Token) -> bool:
    return token.text[0].isupper() or token.text in (*vocabulary.NUMBER_TYPES, "bool", "str")


def _names_a_type(program: Program, index: int) -> bool:
    """Whether a type's name stands for the type here, and neither declares nor constructs it."""
    is_declared = program.text_at(index - 1) in ("struct", "enum", "interface")
    return not is_declared and program.text_at(index + 1) not in ("(", "[")
