"""Checks that each random attack on frozen data is rejected, or leaves the data unchanged.

Each attack is also run with nothing frozen, where it must succeed. That shows that it is a valid
program and a real attack, so a rejection can only be the work of the region rules.
"""
import sys
from collections import Counter
from collections.abc import Sequence

from frozen.attack import PRELUDE, Attack, numbered_attack
from fuzz.campaign import campaign_parser, conclude, count_in_batches, numbers_of, report_failure
from fuzz.oracle import Oracle
from harness.compiler import ERROR_STATUS, OPTIMIZATION_LEVELS, Compiler
from harness.failure import Failure, expect_text
from harness.process import output_of, scratch_folder
from harness.reports import compile_errors

MOST_STEPS = 1_000_000
HARMLESS = "harmless"


def is_rejected(compiler: Compiler, source: str) -> bool:
    with scratch_folder() as folder:
        (folder / "attack.glen").write_text(PRELUDE + source)
        outcome = compiler.invoke("check", "attack.glen", folder=folder)
    if outcome.status == 0:
        return False
    errors = compile_errors(outcome.expect_status(ERROR_STATUS).stderr)
    if {error.error_class for error in errors} != {"region"}:
        raise outcome.failure("was rejected, but not by the region rules alone")
    return True


def changes_the_ship(compiler: Compiler, source: str, levels: Sequence[str]) -> bool:
    """Fails unless the interpreter runs it to its end, and each build prints the same."""
    with scratch_folder() as folder:
        path = folder / "attack.glen"
        path.write_text(PRELUDE + source)
        interpreted = Oracle(compiler, MOST_STEPS).run(path)
        if interpreted.status != 0:
            raise Failure(f"the interpreter did not finish:\n{interpreted}")
        for level in levels:
            program = compiler.build(path, folder / "attack", level, "--verify")
            expect_text(f"the output at {level}", interpreted.output, output_of([program]))
    before, after = interpreted.output.splitlines()
    return before != after


def defend(compiler: Compiler, attack: Attack) -> str:
    """Says how the data was kept safe, or fails."""
    unfrozen = attack.source(is_frozen=False)
    if changes_the_ship(compiler, unfrozen, ["-O0"]) != attack.reaches_the_ship:
        raise Failure("with nothing frozen, the attack did not do what it was built to do")
    source = attack.source(is_frozen=True)
    if is_rejected(compiler, source):
        return "rejected"
    if changes_the_ship(compiler, source, OPTIMIZATION_LEVELS):
        raise Failure("the program compiled, and changed frozen data")
    return HARMLESS


def check_attack(compiler: Compiler, seed: int, number: int) -> Counter[str]:
    attack = numbered_attack(seed, number)
    try:
        return Counter([defend(compiler, attack)])
    except Failure as failure:
        return report_failure(f"attack {number} of seed {seed}: {attack}",
                              attack.source(is_frozen=True), failure)


def main() -> int:
    arguments = campaign_parser("frozen", __doc__, "attack", default_count=150).parse_args()

    def check(numbers: Sequence[int]) -> Counter[str]:
        return sum((check_attack(arguments.glen, arguments.seed, each) for each in numbers),
                   Counter())

    counts = count_in_batches(check, numbers_of(arguments), batch_size=10)
    return conclude(arguments, counts, HARMLESS)


if __name__ == "__main__":
    sys.exit(main())
