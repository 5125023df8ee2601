"""The project's Glen source that is held to `glen fmt`."""
from pathlib import Path

from bench.workload import all_workloads
from harness.layout import EXAMPLES, PROJECT, TESTS

SYNTAX_TESTS = [TESTS / "run/core/grammar_corners.glen", TESTS / "fail/limits/nesting.glen"]
SYNTAX_ERROR = b"//~ error syntax"


def all_sources() -> list[Path]:
    return sorted(path for folder in (PROJECT / "stdlib", EXAMPLES, TESTS)
                  for path in folder.rglob("*") if path.suffix in (".glen", ".vale"))


def formatted_sources() -> list[Path]:
    """Leaves out tests of syntax, and the benchmark programs that must stay as they came."""
    fixed = {workload.name for workload in all_workloads() if workload.suite == "run"}
    return [path for path in all_sources()
            if path not in SYNTAX_TESTS and SYNTAX_ERROR not in path.read_bytes()
            and not (path.is_relative_to(TESTS / "bench") and path.parent.name in fixed)]
