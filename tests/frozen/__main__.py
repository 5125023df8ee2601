"""Checks that each random attack on frozen data is rejected, or leaves the data unchanged.

Each attack is also run with nothing frozen, where it must succeed. That shows that it is a valid
program and a real attack, so a rejection can only be the work of the region rules.
"""
import argparse
import random
import sys
from collections import Counter
from functools import partial

from frozen.attack import PRELUDE, Attack, attacks_of_one_part, random_attack
from harness.compiler import ERROR_STATUS, OPTIMIZATION_LEVELS, Compiler, add_compiler_option
from harness.failure import Failure
from harness.generating import tally
from harness.process import map_on_all_cores, output_of, scratch_folder
from harness.reports import compile_errors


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


def changes_the_ship(compiler: Compiler, source: str, level: str) -> bool:
    with scratch_folder() as folder:
        (folder / "attack.glen").write_text(PRELUDE + source)
        program = compiler.build(folder / "attack.glen", folder / "attack", level, "--verify")
        before, after = output_of([program]).splitlines()
    return before != after


def defend(compiler: Compiler, attack: Attack) -> str:
    """Says how the data was kept safe, or fails."""
    if changes_the_ship(compiler, attack.source(is_frozen=False), "-O0") != attack.reaches_the_ship:
        raise Failure("with nothing frozen, the attack did not do what it was built to do")
    source = attack.source(is_frozen=True)
    if is_rejected(compiler, source):
        return "rejected"
    if any(changes_the_ship(compiler, source, level) for level in OPTIMIZATION_LEVELS):
        raise Failure("the program compiled, and changed frozen data")
    return "harmless"


def verdict(compiler: Compiler, attack: Attack) -> str:
    try:
        return defend(compiler, attack)
    except Failure as failure:
        print(f"FAILED {attack}\n{attack.source(is_frozen=True)}{failure}\n", flush=True)
        return "failed"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m frozen", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="how many random attacks to make")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    dice = random.Random(arguments.seed)
    attacks = attacks_of_one_part() + [random_attack(dice) for _ in range(arguments.count)]
    verdicts = Counter(map_on_all_cores(partial(verdict, arguments.glen), attacks))
    print(f"seed {arguments.seed}: {tally(verdicts)}")
    if not verdicts["harmless"]:
        print("FAILED: no attack compiled, not even one on data that is not frozen")
    return 0 if verdicts["harmless"] and not verdicts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
