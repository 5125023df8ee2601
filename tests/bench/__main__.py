"""Times Glen beside its peers, in one run on one machine. A ratio above 1 favours Glen.

Rust takes part if rustc is on PATH, and C# if DOTNET_ROOT names a .NET 10 SDK.
"""
import argparse
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from bench import compile_time, library_time, purity, run_suite, run_time, scaling
from bench.workload import workloads_of
from harness.compiler import Compiler, add_compiler_option
from harness.failure import Failure


@dataclass(frozen=True)
class Suite:
    names: Collection[str]
    measure: Callable[[Compiler, list[str]], None]


SUITES = {
    "run": Suite(run_suite.WORKLOADS, run_suite.measure),
    "more": Suite(workloads_of("more"), partial(run_time.measure, "more")),
    "compile": Suite(compile_time.JOBS, compile_time.measure),
    "library": Suite(library_time.small_checksums(), library_time.measure),
    "regions": Suite(workloads_of("regions"), purity.measure),
    "parallel": Suite(scaling.NAMES, scaling.measure),
    "systems": Suite(workloads_of("systems"), run_time.measure_systems),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("suite", nargs="?", choices=SUITES, help="default: every suite")
    parser.add_argument("names", nargs="*", default=[], metavar="NAME",
                        help="default: all of the suite")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in (known := SUITES[arguments.suite].names):
            parser.error(f"{arguments.suite} has no '{name}'; choose from {', '.join(known)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    try:
        for title in [arguments.suite] if arguments.suite else SUITES:
            print(f"\n== {title}")
            SUITES[title].measure(arguments.glen, arguments.names or list(SUITES[title].names))
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
