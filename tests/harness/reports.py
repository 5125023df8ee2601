"""Reads what the compiler and compiled programs print."""
import re
from dataclasses import dataclass

from harness.failure import Failure
from harness.layout import PROJECT

_CHECK_COUNTS = re.compile(r"checks:((?: \w+=\d+)+)$", re.MULTILINE)
_LLVM_DEFINITION = re.compile(r'^define .*?@"?([^"(<]+)', re.MULTILINE)


@dataclass(frozen=True)
class CompileError:
    file: str
    line: int
    error_class: str


def compile_errors(stderr: str, severity: str = "error") -> list[CompileError]:
    found = re.findall(rf"^(.+?):(\d+):\d+: {severity}\[(\w+)", stderr, re.MULTILINE)
    return [CompileError(file, int(line), name) for file, line, name in found]


def error_names() -> list[str]:
    """Every `CLASS.name` that the compiler can report."""
    table = (PROJECT / "compiler/support/errors.def").read_text()
    return re.findall(r'^GLEN_ERROR\(\w+, "(.+)"\)', table, re.MULTILINE)


def check_counts(stderr: str) -> dict[str, int]:
    """The counters of a program that was built with `--count-checks`."""
    report = _CHECK_COUNTS.search(stderr)
    if not report:
        raise Failure(f"the program reported no check counts:\n{stderr}")
    pairs = (counter.split("=") for counter in report[1].split())
    return {name: int(count) for name, count in pairs}


def count_instances(llvm_ir: str, function: str) -> int:
    """How many definitions in `llvm_ir` come from the Glen function of that name."""
    return sum(function in symbol.split(".") for symbol in _LLVM_DEFINITION.findall(llvm_ir))
