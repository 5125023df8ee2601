"""Fills the holes of rules, and follows the locals that the text declares and moves."""
import random
from collections.abc import Callable
from typing import NamedTuple

from fuzz.programs.grammar import Grammar
from fuzz.programs.kinds import KINDS
from fuzz.programs.rule import Token, tokens_of
from fuzz.programs.scope import Context, Local, Role, roles_for

TRIES = 8
DEEPEST_BLOCK = 6
# How deep rules may nest within one statement.
DEEPEST_RULE = 7
STATEMENT_COUNTS = {"body": (1, 1, 2, 2, 3), "few": (0, 0, 0, 1)}
FIXED_ROLES = {"bind": Role.NEVER_SET, "free": Role.NEVER_CAPTURED}

MARKERS: dict[str, Callable[[Context], Context]] = {
    "looped": Context.looped, "captured": Context.captured, "pure": Context.pure,
    "parallel": Context.parallel, "pinned": Context.pinned, "apart": Context.apart,
}


class Unfillable(Exception):
    """A hole has no legal filling here, so another rule must be tried."""


class State(NamedTuple):
    """All that is undone when a rule is given up."""

    locals: tuple[Local, ...]
    # Those that some path may have moved.
    moved: frozenset[Local]
    statements_left: int
    # Declarations that the current statement turned out to need before it.
    preface: str = ""


class Site(NamedTuple):
    """Where a rule is expanded."""

    context: Context
    # The context in which the current statement began.
    start: Context
    named: dict[str, Local]
    nesting: int = 0


class Expander:
    """Writes the function called `name`."""

    def __init__(self, dice: random.Random, grammar: Grammar, name: str, size: int) -> None:
        self.name = name
        self.dice = dice
        self.grammar = grammar
        self.state = State((), frozenset(), size)
        self.local_count = 0

    def new_local(self, kind: str, role: Role, depth: int, region: int) -> Local:
        self.local_count += 1
        suffix = f"_{self.name}" if KINDS[kind].is_global else ""
        return Local(f"{kind}{self.local_count}{suffix}", kind, role, depth, region)

    def declare(self, *new: Local) -> None:
        self.state = self.state._replace(locals=self.state.locals + new)

    def statement(self, context: Context, name: str = "statement") -> str:
        outer_preface = self.state.preface
        self.state = self.state._replace(preface="", statements_left=self.state.statements_left - 1)
        text = self.choose(name, Site(context, context, {}))
        text, self.state = self.state.preface + text, self.state._replace(preface=outer_preface)
        return text

    def statements(self, count: int, context: Context) -> str:
        if context.depth > DEEPEST_BLOCK:
            return ""
        return "".join(self.statement(context) for _ in range(count)
                       if self.state.statements_left > 0)

    def choose(self, name: str, site: Site) -> str:
        if site.nesting > DEEPEST_RULE:
            raise Unfillable
        before = self.state
        for rule in self.grammar.draw(self.dice, name, site.context.is_frozen, TRIES):
            try:
                return _Expansion(self, site).run(rule)
            except Unfillable:
                self.state = before
        if name == "statement":
            return ""
        raise Unfillable

    def is_usable(self, use: str, local: Local, context: Context) -> bool:
        return (use == "refill" or local not in self.state.moved) and context.allows(use, local)

    def find(self, use: str, kind: str, site: Site) -> Local:
        """Prefers the latest locals, so that nearby statements work on the same data."""
        excluded = [local for digit, local in site.named.items() if digit and use == "other"]
        found = [local for local in self.state.locals
                 if local.kind == kind and local not in excluded
                 and self.is_usable(use, local, site.context)]
        if not found:
            return self._declare_in_preface(use, kind, site)
        return self.dice.choice(found[-2:] if self.dice.random() < 0.7 else found)

    def _will_to_declare(self) -> float:
        """Few owners make for more aliasing, and for fewer drops, which are slow to compile."""
        owners = sum(not KINDS[local.kind].is_immutable for local in self.state.locals)
        return 1 / (1 + owners) ** 2

    def _declare_in_preface(self, use: str, kind: str, site: Site) -> Local:
        start = site.start
        if not KINDS[kind].fresh or start.is_frozen:
            raise Unfillable
        if self.dice.random() > self._will_to_declare():
            raise Unfillable
        local = self.new_local(kind, self.dice.choice(roles_for(kind)), start.depth, start.region)
        if not site.context.allows(use, local):
            raise Unfillable
        value = _Expansion(self, Site(start, start, {})).run(KINDS[kind].fresh)
        self.state = self.state._replace(preface=f"{self.state.preface}{local.name} = {value};")
        self.declare(local)
        return local


class _OpenBlock(NamedTuple):
    outer: Context
    moved_before: frozenset[Local]
    returns: bool = False


class _Expansion:
    """One rule, as it is filled from left to right."""

    def __init__(self, expander: Expander, site: Site) -> None:
        self.expander = expander
        self.site = Site(site.context, site.start, dict(site.named), site.nesting + 1)
        self.context = site.context
        self.blocks: list[_OpenBlock] = []
        self.moved_before_last_block: frozenset[Local] = frozenset()
        self.is_after_else = False
        # Locals that are declared, and not yet in scope.
        self.declared: list[Local] = []
        self.bound: list[Local] = []

    def run(self, rule: str) -> str:
        return "".join([self._text(token.text) if token.text else self._hole(token)
                        for token in tokens_of(rule)])

    def _here(self) -> Site:
        return Site(self.context, self.site.start, self.site.named, self.site.nesting)

    def _text(self, text: str) -> str:
        if text == "{":
            self._open_block()
        elif text == "}":
            self._close_block()
        elif text == ";":
            while self.declared and self.declared[-1].depth == self.context.depth:
                self.expander.declare(self.declared.pop())
        self.is_after_else = text.strip() == "else"
        return text

    def _open_block(self) -> None:
        """An `else` block may use what only the block before it has moved."""
        self.blocks.append(_OpenBlock(self.context, self.expander.state.moved))
        if self.is_after_else:
            self.expander.state = self.expander.state._replace(moved=self.moved_before_last_block)
        self.context = self.context._replace(depth=self.context.depth + 1)
        self.expander.declare(*self.bound)
        self.bound.clear()

    def _close_block(self) -> None:
        """The block may not have run, so a local that it refilled still counts as moved."""
        self.context, moved_before, returns = self.blocks.pop()
        self.moved_before_last_block = moved_before
        state = self.expander.state
        self.expander.state = state._replace(
            locals=tuple(local for local in state.locals if local.depth <= self.context.depth),
            moved=moved_before if returns else moved_before | state.moved)

    def _hole(self, token: Token) -> str:
        if token.use == "name":
            self.site.named[token.digit] = self._declare("new", token.name)
            return ""
        if token.use or token.digit:
            local = self._local(token.use or "old", token.name, token.digit)
            self.site.named[token.digit] = local
            return local.name
        if token.name in STATEMENT_COUNTS:
            count = self.expander.dice.choice(STATEMENT_COUNTS[token.name])
            return self.expander.statements(count, self.context)
        if token.name == "result":
            return self.expander.choose(self.context.result, self._here())
        if marked := self._marked(token.name):
            self.context = marked
            return ""
        return self.expander.choose(token.name, self._here())

    def _local(self, use: str, kind: str, digit: str) -> Local:
        if use in ("new", "free", "bind"):
            return self._declare(use, kind)
        expander = self.expander
        local = expander.find(use, kind, self._here()) if kind else self.site.named[digit]
        if not expander.is_usable(use, local, self.context):
            raise Unfillable
        if use == "move":
            expander.state = expander.state._replace(moved=expander.state.moved | {local})
        elif use == "refill":
            expander.state = expander.state._replace(moved=expander.state.moved - {local})
        return local

    def _declare(self, use: str, kind: str) -> Local:
        is_bound = use == "bind"
        role = FIXED_ROLES.get(use) or self.expander.dice.choice(roles_for(kind))
        depth = self.context.depth + is_bound
        local = self.expander.new_local(kind, role, depth, self.context.region)
        (self.bound if is_bound else self.declared).append(local)
        return local

    def _marked(self, name: str) -> Context | None:
        """The context after a marker, or None if `name` is not one."""
        context = self.context
        if name in MARKERS:
            return MARKERS[name](context)
        if name == "peek":
            return context._replace(region=self._frozen_region())
        if name == "fallible":
            if context.result != "maybeInt":
                raise Unfillable
            return context
        if name == "returning":
            return self._returning()
        if name == "breaking":
            if context.break_depth is None:
                raise Unfillable
            return context.leaving(context.break_depth)._replace(break_depth=None)
        return None

    def _returning(self) -> Context:
        if not self.context.result:
            raise Unfillable
        self.blocks[-1] = self.blocks[-1]._replace(returns=True)
        return self.context.leaving(0)._replace(break_depth=None)

    def _frozen_region(self) -> int:
        regions = [local.region for local in self.expander.state.locals
                   if local.region != self.context.pure_depth
                   and local.depth >= self.context.function_depth]
        if not regions:
            raise Unfillable
        return self.expander.dice.choice(regions)
