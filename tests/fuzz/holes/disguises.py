"""Mutations that keep what a piece of code does, and make it harder for a checker to see."""
import random
from collections.abc import Callable, Sequence
from pathlib import Path

from fuzz.rewrites import reordered, with_purity_flipped
from fuzz.tokens import Program

DECLARATIONS = Path(__file__).with_name("disguises.glen").read_text()

# In a template, `@` stands for the text that was there, and `NEW` for a new name.
VALUES = (
    "disguisedSame(@)", "disguisedUnbox(DisguisedBox(@))", "Some(@).get()", "(@, 1).0",
    "block { NEW = @; NEW }", "pure block { @ }", "if args().isEmpty() { @ } else { @ }",
    "match Some(@) { Some[NEW] => NEW, None[] => @ }", "(() => @)()", "lock(&&@).get()",
    "(foreach _ in 0..1 { @ }).pop()", "@.slice(0)", "@.last()", "Span(ref @)[0]",
    "handle(@).take()", "(spawn disguisedSame(@)).join()", "'DisguisedBox(@).imm.held",
    "(parallel foreach _ in 0..1 { @ }).pop()", "@.asBytes().castTo<int>()",
)
STATEMENTS = (
    "block { @ }", "if args().isEmpty() { @ }", "if args().nonEmpty() { } else { @ }",
    "foreach NEW in 0..2 { if NEW == 1 { @ } }", "while true { @ break; }",
    "NEW = () => { @ }; NEW();", "disguisedCall(() => { @ });", "DisguisedDrop(() => { @ });",
    "disguisedDiscard(() => DisguisedDrop(() => { @ }));",
    "NEW DisguisedTask = DisguisedAction(() => { @ }); NEW.disguisedRun();",
    "NEW = Some(DisguisedDrop(() => { @ }));",
    "block { defer { @ } }", "disguisedLend(() => { @ });", "NEW func() = () => { @ }; NEW();",
    "NEW = 'DisguisedBox(1); block { _opening = NEW.rw; @ }", "Mutex(0).with(_ => { @ });",
    "NEW = [0]; parallel foreach ref _element in NEW { @ }",
    "parallelFold(0..1, 0, (_, _) => { @ 0 }, (_, _) => 0);",
)
# Ways to join two statements that follow each other.
PAIRS = (
    "SECOND FIRST", "if args().nonEmpty() { FIRST } else { SECOND }",
    "if args().nonEmpty() { SECOND } else { FIRST }", "foreach _ in 0..2 { SECOND FIRST }",
    "block { FIRST SECOND }",
)
# How likely a change is made where the checker objected, and not just anywhere.
SHARE_AT_OBJECTION = 0.7


class Disguiser:
    """A mutation that finds no place gives the program back as it was."""

    def __init__(self, dice: random.Random, program: Program, objection_line: int | None) -> None:
        self.dice = dice
        self.program = program
        self.objection_line = objection_line

    def disguise(self) -> Program:
        weights: dict[Callable[[], Program], int] = {
            self._wrap_value: 6, self._wrap_statement: 5, self._join_statements: 3,
            self._flip_purity: 1, self._change_region: 2, self._reorder: 1}
        [mutation] = self.dice.choices(list(weights), list(weights.values()))
        return mutation()

    def _wrap_value(self) -> Program:
        return self._wrap(self.program.operands, VALUES)

    def _wrap_statement(self) -> Program:
        return self._wrap(self._statements_in_bodies(), STATEMENTS)

    def _wrap(self, parts: Sequence[slice], templates: Sequence[str]) -> Program:
        if not parts:
            return self.program
        part = self._pick(parts)
        template = self.dice.choice(templates).replace("NEW", f"disguise{self.dice.randrange(999)}")
        return self.program.rewrite(part, template)

    def _join_statements(self) -> Program:
        statements = self._statements_in_bodies()
        by_start = {part.start: part for part in statements}
        followed = [part for part in statements if part.stop in by_start]
        if not followed:
            return self.program
        first = self._pick(followed)
        second = by_start[first.stop]
        joined = (self.dice.choice(PAIRS).replace("FIRST", self.program.quote(first))
                  .replace("SECOND", self.program.quote(second)))
        return self.program.replace(slice(first.start, second.stop), f" {joined}")

    def _flip_purity(self) -> Program:
        return Program(with_purity_flipped(str(self.program), self.dice))

    def _reorder(self) -> Program:
        return Program(reordered(str(self.program), self.dice))

    def _change_region(self) -> Program:
        """Takes a region's name from a type, or gives a reference a new region."""
        program = self.program
        names = [index for index in range(len(program.tokens))
                 if program.tokens[index].is_name and program.text_at(index + 1) == "'"]
        if names and self.dice.random() < 0.5:
            index = self.dice.choice(names)
            return program.replace(slice(index, index + 2), " ")
        places = [(opening, index) for opening, closing in program.brackets.items()
                  if program.text_at(opening - 2) == "func"
                  for index in range(opening, closing) if program.text_at(index) == "&"]
        if not places:
            return program
        opening, index = self.dice.choice(places)
        permission = self.dice.choice(("", " imm", " rw"))
        annotated = program.replace(slice(index + 1, index + 1), "added'")
        return annotated.replace(slice(opening, opening), f"<added'{permission}>")

    def _statements_in_bodies(self) -> list[slice]:
        return [part for part in self.program.statements
                if any(start < part.start < end for start, end in self.program.bodies)]

    def _pick(self, parts: Sequence[slice]) -> slice:
        near = [part for part in parts if self.objection_line in self.program.lines[part]]
        return self.dice.choice(near if near and self.dice.random() < SHARE_AT_OBJECTION else parts)
