"""Lists, checks or updates the tests that are Glen programs."""
import argparse
import os
import resource
import sys
from functools import partial
from pathlib import Path

from harness.case import main_file
from harness.compiler import IS_SANITIZED, Compiler, add_compiler_option
from harness.failure import Failure
from harness.layout import TESTS
from harness.process import map_on_all_cores
from harness.recording import read_text, write_text
from harness.suites import SUITES, Checker, find_cases, suite_of

# A miscompiled program must run out of memory before the machine does.
MEMORY_LIMIT_BYTES = 8 << 30


def check(compiler: Compiler, case: Path) -> None:
    suite_of(case).check(compiler, case)


def update(compiler: Compiler, case: Path) -> None:
    record = suite_of(case).record
    if record and (text := record(compiler, case)) != read_text(main_file(case)):
        write_text(main_file(case), text)
        print(f"updated {os.path.relpath(case)}")


def succeeds(action: Checker, compiler: Compiler, case: Path) -> bool:
    try:
        action(compiler, case)
    except Failure as failure:
        print(f"FAILED {os.path.relpath(case)}\n{failure}\n", flush=True)
        return False
    return True


def apply_to_all(action: Checker, compiler: Compiler, cases: list[Path]) -> bool:
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    results = map_on_all_cores(partial(succeeds, action, compiler), cases)
    print(f"{results.count(False)} of {len(results)} cases failed")
    return all(results)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m harness", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("action", choices=("list", "check", "update"))
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH",
                        default=[TESTS / name for name in SUITES],
                        help="a case or a folder of cases (default: all)")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    cases = [case for path in arguments.paths for case in find_cases(path.resolve())]
    if not cases:
        sys.exit("no test case was found")
    if arguments.action == "list":
        print("\n".join(os.path.relpath(case) for case in cases))
        return 0
    action = check if arguments.action == "check" else update
    return 0 if apply_to_all(action, arguments.glen, cases) else 1


if __name__ == "__main__":
    sys.exit(main())
