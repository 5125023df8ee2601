"""Which locals a piece of a program may use, and how. It errs on the side of refusing."""
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from fuzz.programs.kinds import KINDS


class Role(Enum):
    """A local that is both set and captured cannot be moved, so each gives up one of the three."""

    NEVER_SET = auto()
    NEVER_CAPTURED = auto()
    NEVER_MOVED = auto()


@dataclass(frozen=True, eq=False)
class Local:
    name: str
    kind: str
    role: Role
    depth: int
    region: int


class Context(NamedTuple):
    """What surrounds a piece of a program. A depth counts open braces, and names a region too."""

    # The kind that `return` takes, or nothing where it is not allowed.
    result: str
    depth: int = 1
    lambda_depth: int = 0
    pure_depth: int = 0
    # Locals from outside this depth cannot be moved.
    move_depth: int = 0
    # What `move_depth` is on a path that ends in `break`, or None where none may.
    break_depth: int | None = None
    # The region whose locals are in sight. Only that of `pure_depth` can be written.
    region: int = 0
    # Locals from outside this depth belong to another function.
    function_depth: int = 0

    @property
    def is_frozen(self) -> bool:
        return self.region != self.pure_depth

    def allows(self, use: str, local: Local) -> bool:
        """`use` is one of the ways to name a local that `rule.py` lists."""
        kind = KINDS[local.kind]
        if local.depth < self.function_depth and not kind.is_global:
            return False
        if local.region != self.region and not (kind.is_immutable or kind.is_isolate):
            return False
        if local.depth < self.lambda_depth and (
                local.role is Role.NEVER_CAPTURED or not kind.can_be_captured):
            return False
        if use in ("old", "other"):
            return True
        if use == "move":
            return local.role is not Role.NEVER_MOVED and local.depth >= self.move_depth
        if use == "cycle" and local.role is Role.NEVER_MOVED:
            return False
        return local.role is not Role.NEVER_SET and local.depth >= self.pure_depth

    def looped(self) -> "Context":
        return self._replace(move_depth=self.depth, break_depth=self.move_depth)

    def pinned(self) -> "Context":
        return self._replace(move_depth=self.depth)

    def captured(self) -> "Context":
        return self.pinned()._replace(result="int", lambda_depth=self.depth, break_depth=None)

    def pure(self) -> "Context":
        result = self.result if self.result and KINDS[self.result].is_immutable else ""
        return self.pinned()._replace(result=result, pure_depth=self.depth, region=self.depth)

    def parallel(self) -> "Context":
        return self.pure()._replace(result="", break_depth=None)

    def apart(self) -> "Context":
        return self.pinned()._replace(result="", lambda_depth=0, break_depth=None,
                                      function_depth=self.depth)

    def leaving(self, move_depth: int) -> "Context":
        """For a path that leaves a loop or a function, and so may move more."""
        return self._replace(move_depth=max(move_depth, self.lambda_depth, self.pure_depth))


def roles_for(kind_name: str) -> list[Role]:
    """The roles that a new local may take. The likelier ones are repeated."""
    kind = KINDS[kind_name]
    if kind_name == "counter":
        return [Role.NEVER_CAPTURED]
    if not kind.can_be_set:
        return [Role.NEVER_SET]
    roles = [Role.NEVER_SET, Role.NEVER_CAPTURED, Role.NEVER_CAPTURED, Role.NEVER_CAPTURED]
    return roles if kind.is_view else [*roles, Role.NEVER_MOVED]
