"""The reference interpreter, which says what a program does and whether it is safe."""
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fuzz.runs import Run, runs_of_process
from harness.compiler import Compiler
from harness.interpreter import OVER_BUDGET_STATUS, UNSUPPORTED_STATUS, Interpreter
from harness.process import run

# By status, why the interpreter has no answer.
UNDECIDED = {UNSUPPORTED_STATUS: "not modelled", OVER_BUDGET_STATUS: "out of steps"}


@dataclass(frozen=True)
class Oracle:
    compiler: Compiler
    most_steps: int

    def run(self, source: Path, words: Sequence[str] = ()) -> Run:
        """Runs in the folder of `source`, so that positions name the file alone."""
        return Run.of(*self._both_streams_and_status(source, words))

    def run_each(self, source: Path, word_lists: Sequence[Sequence[str]]) -> list[Run]:
        """For a `main` that makes a run for each list of words in turn, and marks its end.

        Starting the interpreter costs more than most runs, so it starts again only after a run that
        ends it.
        """
        runs: list[Run] = []
        while waiting := word_lists[len(runs):]:
            text, status = self._both_streams_and_status(
                source, [word for words in waiting for word in words])
            runs += runs_of_process(text, status, len(waiting))
        return runs

    def _both_streams_and_status(self, source: Path, words: Sequence[str]) -> tuple[str, int]:
        binary = Interpreter.beside(self.compiler).binary
        outcome = run([binary, source.name, "--steps", str(self.most_steps), "--", *words],
                      folder=source.parent, stderr=subprocess.STDOUT)
        return outcome.stdout, outcome.status
