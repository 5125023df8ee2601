"""Runs programs in the interpreter and in each build, and judges what they do."""
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from fuzz.oracle import UNDECIDED, Oracle
from fuzz.programs.building import SOURCE_NAME, Runs, build, run_all
from fuzz.programs.grammar.values import DIALS
from fuzz.programs.program import INTERPRETED_MAIN, PRELUDE, Program, source_of_one
from fuzz.programs.variants import Variants
from fuzz.runs import Run
from harness.compiler import TRAP_STATUS, Compiler
from harness.failure import Failure, expect_text
from harness.process import scratch_folder

UNOPTIMIZED = "-O0 --poison"
OPTIMIZED = "-O2 --poison"
# Built as users build, so it frees inline and reuses cells at once.
NATIVE = "-O2 --cpu native"
THREAD_COUNT = 3
MOST_STEPS = 20_000_000
PLANNED_TRAPS = ("bounds", "stale", "division", "overlap")

FLIPPED = "programs with `pure` flipped"

# A negative or large number, or a byte that is not ASCII. See prelude.glen.
_POISON = re.compile(r"-\d|\d{8}|\\x")


@dataclass(frozen=True)
class Trial:
    """What some programs did. Making one fails only if they cannot be built."""

    interpreted: Runs
    # By the options of the build.
    built: dict[str, Runs]
    threaded: Runs
    variants: Variants
    rewritten: Runs

    @staticmethod
    def of(compiler: Compiler, programs: Sequence[Program]) -> "Trial":
        with scratch_folder() as folder:
            optimized = build(compiler, PRELUDE, programs, OPTIMIZED, folder)
            built = {OPTIMIZED: run_all(optimized, programs)}
            parallel = [each for each in programs if each.uses_threads]
            threaded = run_all(optimized, parallel, THREAD_COUNT)
            for options in (UNOPTIMIZED, NATIVE):
                built[options] = run_all(build(compiler, PRELUDE, programs, options, folder),
                                         programs)
            variants = Variants.of(compiler, programs)
            rewritten = run_all(
                build(compiler, variants.prelude, variants.programs, OPTIMIZED, folder), programs)
        interpreted = {each.number: _interpret(compiler, each, programs) for each in programs}
        return Trial(interpreted, built, threaded, variants, rewritten)

    def judge(self, program: Program) -> list[str]:
        """Gives what there is to count, or fails at the first run that is wrong."""
        counted = [FLIPPED] if program.number in self.variants.flipped else []
        for dial, expected in enumerate(self.interpreted[program.number]):
            if expected.status in UNDECIDED:
                counted.append(f"runs {UNDECIDED[expected.status]}")
                expected = self.built[UNOPTIMIZED][program.number][dial]
            counted.append(f"runs {_ending_of(expected)}")
            self._compare(program.number, dial, expected)
        return counted

    def _compare(self, number: int, dial: int, expected: Run) -> None:
        def expect_same(where: str, runs: Runs, essence: Callable[[Run], object]) -> None:
            expect_text(f"{where}, dial {dial}",
                        str(essence(expected)), str(essence(runs[number][dial])))

        for options, runs in self.built.items():
            expect_same(f"at {options}", runs, str)
        if number in self.threaded:
            expect_same(f"on {THREAD_COUNT} threads", self.threaded, _in_any_order)
        [variant] = (each for each in self.variants.programs if each.number == number)
        expect_same(f"once rewritten as\n{variant.source}at {OPTIMIZED}", self.rewritten,
                    lambda run: replace(run, trap_position=""))


def _interpret(compiler: Compiler, program: Program, batch: Sequence[Program]) -> list[Run]:
    """Alone, since the interpreter reads the whole file again after each trap."""
    with scratch_folder() as folder:
        source = folder / SOURCE_NAME
        source.write_text(PRELUDE + source_of_one(program, batch) + INTERPRETED_MAIN)
        word_lists = [(str(program.number), str(dial)) for dial in range(DIALS)]
        return Oracle(compiler, MOST_STEPS).run_each(source, word_lists)


def _ending_of(run: Run) -> str:
    """`finished` or the kind of its trap. Fails if the run was not safe."""
    if run.status != (TRAP_STATUS if run.trap_kind in PLANNED_TRAPS else 0):
        raise Failure(f"a run ended badly:\n{run}")
    if _POISON.search(run.output):
        raise Failure(f"a run printed poison:\n{run}")
    return run.trap_kind or "finished"


def _in_any_order(run: Run) -> Run:
    """What must not depend on the order of a parallel loop's iterations."""
    lines = sorted(run.output.splitlines(keepends=True)) if run.status == 0 else []
    return Run("".join(lines), run.status)
