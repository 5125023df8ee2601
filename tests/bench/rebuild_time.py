"""How much of an optimized build the cache saves, beside Cargo's incremental builds."""
import os
import re
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.generated_application import application
from bench.generated_program import large_program
from bench.sources import Sources, write_sources
from bench.table import milliseconds, print_row, ratio
from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import Command, run, scratch_folder

LINES = 10_000
CARGO_MANIFEST = """\
[package]
name = "program"
edition = "2024"

[[bin]]
name = "program"
path = "main.rs"

[profile.release]
opt-level = 2
incremental = true
"""


@dataclass(frozen=True)
class Program:
    generate: Callable[[int], Sources]
    # Each is edited in turn: the stem of a file's name, and a pattern for a function in it.
    functions: list[tuple[str, str]]


PROGRAMS = {
    "plain": Program(large_program, [("main", f"stir{n}") for n in range(20, 301, 70)]),
    "generic": Program(application, [(f"shop{n}", r"trade\d*") for n in (10, 40, 70)]),
}


def measure(compiler: Compiler, names: list[str]) -> None:
    print_row("", "clean", "no change", "gain", "median edit", "gain")
    for name in names:
        program = PROGRAMS[name]
        with scratch_folder() as folder:
            write_sources(folder, program.generate(LINES))
            _add_row(f"{name}, Glen", [compiler.binary, "build", "main.glen", "-o", "program"],
                     folder, ".glen", program)
            if shutil.which("cargo"):
                (folder / "Cargo.toml").write_text(CARGO_MANIFEST)
                _add_row(f"{name}, Cargo", ["cargo", "build", "--release", "--offline"],
                         folder, ".rs", program)


def _add_row(label: str, build: Command, folder: Path, suffix: str, program: Program) -> None:
    def seconds() -> float:
        start = time.perf_counter()
        run(build, folder=folder,
            environment={"GLEN_CACHE": os.fspath(folder / "cache")}).expect_status(0)
        return time.perf_counter() - start

    clean = seconds()
    unchanged = min(seconds() for _ in range(3))
    edits = []
    for stem, function in program.functions:
        _edit(next(folder.rglob(stem + suffix)), function)
        edits.append(seconds())
    edit = sorted(edits)[len(edits) // 2]
    print_row(label, milliseconds(clean), milliseconds(unchanged), ratio(clean / unchanged),
              milliseconds(edit), ratio(clean / edit))


def _edit(path: Path, function: str) -> None:
    """Adds a line to the function, which prints if its last parameter has a rare value."""
    header = rf"\b(?:func|fn) {function}\((?:.*, )?(\w+):? \w+\).*\{{\n"
    printing = "println" if path.suffix == ".glen" else "println!"
    text, count = re.subn(header, rf'\g<0>  if \1 == -77 {{ {printing}("rare"); }}\n',
                          path.read_text())
    if count != 1:
        raise Failure(f"{path} has {count} functions that match {function}")
    path.write_text(text)
