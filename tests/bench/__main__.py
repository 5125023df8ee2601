"""Times Glen beside its peers, in one run on one machine. A ratio above 1 favours Glen.

Rust takes part if rustc is on PATH, and C# if DOTNET_ROOT names a .NET 10 SDK.
"""
import argparse
import os
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import (
    compile_time, editor_time, library_time, package_time, parallel_time, profile_gain, purity,
    rebuild_time, rewrites, run_suite, run_time, scaling, startup)
from bench.workload import workloads_of
from harness.compiler import Compiler, add_compiler_option
from harness.failure import Failure


@dataclass(frozen=True)
class Suite:
    names: Collection[str]
    measure: Callable[[Compiler, list[str]], None]
    # Puts the generated program of one name under a folder.
    write: Callable[[Path, str], None] | None = None


SUITES = {
    "apps": Suite(run_suite.APPLICATIONS, run_suite.measure_applications),
    "run": Suite(run_suite.KERNELS, run_suite.measure_kernels),
    "more": Suite(workloads_of("more"), partial(run_time.measure, "more")),
    "rewrites": Suite(rewrites.REWRITTEN, rewrites.measure),
    "compile": Suite(compile_time.NAMES, compile_time.measure, compile_time.write),
    "rebuild": Suite(rebuild_time.PROGRAMS, rebuild_time.measure),
    "profile": Suite(run_suite.APPLICATIONS, profile_gain.measure),
    "scaling": Suite(scaling.SHAPES, scaling.measure, scaling.write),
    "startup": Suite(startup.NAMES, startup.measure),
    "editor": Suite(editor_time.ACTIONS, editor_time.measure),
    "library": Suite(library_time.small_checksums(), library_time.measure),
    "packages": Suite(package_time.CASES, package_time.measure),
    "regions": Suite(workloads_of("regions"), purity.measure),
    "parallel": Suite(parallel_time.NAMES, parallel_time.measure),
    "tasks": Suite(workloads_of("tasks"), parallel_time.measure_tasks),
    "systems": Suite(workloads_of("systems"), run_time.measure_systems),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("suite", nargs="?", choices=SUITES, help="default: every suite")
    parser.add_argument("names", nargs="*", default=[], metavar="NAME",
                        help="default: all of the suite")
    parser.add_argument("--write", type=Path, metavar="FOLDER",
                        help="only write the suite's generated programs there")
    arguments = parser.parse_intermixed_args()
    if arguments.write and not (arguments.suite and SUITES[arguments.suite].write):
        writers = [title for title, suite in SUITES.items() if suite.write]
        parser.error(f"--write needs a suite that generates programs: {', '.join(writers)}")
    for name in arguments.names:
        if name not in (known := SUITES[arguments.suite].names):
            parser.error(f"{arguments.suite} has no '{name}'; choose from {', '.join(known)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    # A suite that times the cache names one of its own.
    os.environ["GLEN_CACHE"] = "off"
    try:
        for title in [arguments.suite] if arguments.suite else SUITES:
            suite = SUITES[title]
            names = arguments.names or list(suite.names)
            if arguments.write and suite.write:
                for name in names:
                    suite.write(arguments.write, name)
            else:
                print(f"\n== {title}")
                suite.measure(arguments.glen, names)
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
