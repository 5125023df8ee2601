"""The compiler under test."""
import argparse
import os
from dataclasses import dataclass
from pathlib import Path

from harness.layout import PROJECT
from harness.process import Outcome, Word, run

DEFAULT_BINARY = str(PROJECT / "build/bin/glen")
OPTIMIZATION_LEVELS = ("-O0", "-O2")
SELF_CHECKS = ("--verify", "--check-leaks")
ERROR_STATUS = 1
TRAP_STATUS = 101
LEAK_STATUS = 102
POISON_STATUS = 103

# What any input must be answered within. Processor time does not grow on a busy machine.
MOST_ADDRESS_SPACE = 4_000_000_000
MOST_PROCESSOR_SECONDS = 20

# How `./dev` instrumented the compiler, if it did.
INSTRUMENT = os.environ.get("GLEN_INSTRUMENT", "")
# AddressSanitizer reserves terabytes of addresses, and makes the compiler several times slower.
IS_SANITIZED = INSTRUMENT == "sanitize"

# The C compiler that Glen's calling convention and speed are held against.
CLANG = "clang-22"


@dataclass(frozen=True)
class Compiler:
    binary: Path

    @staticmethod
    def at(path: str) -> "Compiler":
        return Compiler(Path(path).resolve())

    def invoke(self, *words: Word, folder: Path | None = None) -> Outcome:
        return run([self.binary, *words], folder=folder)

    def invoke_confined(self, *words: Word, folder: Path) -> Outcome:
        """A compiler that loops, or allocates without end, is killed."""
        limits = [] if IS_SANITIZED else [f"--cpu={MOST_PROCESSOR_SECONDS}",
                                          f"--as={MOST_ADDRESS_SPACE}"]
        return run(["prlimit", "--core=0", *limits, self.binary, *words], folder=folder)

    def build(self, source: Path, output: Path, *options: Word) -> Path:
        """Gives `output`, or fails with the compiler's message."""
        self.invoke("build", source, *options, "-o", output).expect_status(0)
        return output

    def portable(self, text: str) -> str:
        """`text` with paths into the standard library made the same on every machine."""
        prefixes = (
            self.binary.parent / "../lib/glen", self.binary.parent.parent / "lib/glen", PROJECT)
        for prefix in prefixes:
            text = text.replace(f"{prefix}/stdlib/", "stdlib/")
        return text


def add_compiler_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--glen", type=Compiler.at, default=DEFAULT_BINARY, metavar="PATH",
        help="the compiler to use (default: build/bin/glen)")
