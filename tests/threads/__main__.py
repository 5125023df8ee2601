"""Runs each threaded program under tests/run many times, on several numbers of threads."""
import argparse
import re
import sys
from pathlib import Path

from harness.case import read_case
from harness.compiler import SELF_CHECKS, Compiler, add_compiler_option
from harness.failure import Failure, expect_text
from harness.layout import TESTS
from harness.process import run, scratch_folder
from harness.recording import read_text
from harness.running import expect_ending

THREAD_COUNTS = (1, 2, 8)
USES_THREADS = re.compile(r"\bparallel(?: foreach|Fold|Sort)|\bstdlib\.tasks\b")


def threaded_programs() -> list[Path]:
    return [path for path in sorted(TESTS.glob("run/*/*.glen"))
            if USES_THREADS.search(read_text(path))]


def repeat(compiler: Compiler, path: Path, runs: int) -> None:
    case = read_case(path)
    with scratch_folder() as folder:
        program = compiler.build(case.program, folder / "program", *case.link_inputs, *case.flags,
                                 *SELF_CHECKS)
        for threads in THREAD_COUNTS:
            for _ in range(runs):
                outcome = run([program, *case.arguments], folder=folder, stdin=case.stdin,
                              environment={"GLEN_THREADS": str(threads)})
                expect_ending(outcome, case)
                expect_text(f"the output on {threads} threads", case.stdout, outcome.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m threads", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("--runs", type=int, default=200, metavar="N",
                        help="for each number of threads (default: 200)")
    parser.add_argument("programs", nargs="*", type=Path, metavar="PROGRAM", help="default: all")
    arguments = parser.parse_args()
    programs = arguments.programs or threaded_programs()
    failures = 0
    for path in programs:
        try:
            repeat(arguments.glen, path.resolve(), arguments.runs)
        except Failure as failure:
            print(f"FAILED {path}: {failure}\n", flush=True)
            failures += 1
    print(f"{len(programs) - failures} programs passed, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
