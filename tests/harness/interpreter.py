"""The reference interpreter, whose source is in tests/interpreter."""
from dataclasses import dataclass
from pathlib import Path

from harness.compiler import DEFAULT_BINARY, Compiler
from harness.process import Outcome, Word, run

STOP_STATUS = 110
UNSUPPORTED_STATUS = 111
OVER_BUDGET_STATUS = 112
LEAK_STATUS = 113

# By the word that follows `//! interpreter`.
GIVING_UP_STATUSES = {"unsupported": UNSUPPORTED_STATUS, "too-long": OVER_BUDGET_STATUS}

_NAME = "glen-interpret"


@dataclass(frozen=True)
class Interpreter:
    binary: Path

    @staticmethod
    def beside(compiler: Compiler) -> "Interpreter":
        """The one that was built with `compiler`. An installed compiler gets the project's own."""
        sibling = compiler.binary.with_name(_NAME)
        return Interpreter(sibling if sibling.exists() else Path(DEFAULT_BINARY).with_name(_NAME))

    def invoke(self, *words: Word, folder: Path | None = None, stdin: str = "") -> Outcome:
        return run([self.binary, *words], folder=folder, stdin=stdin)
