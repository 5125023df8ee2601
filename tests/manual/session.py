"""Replays a `console` block: commands after `$ `, each followed by what it prints."""
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness.compiler import Compiler
from harness.failure import Failure, expect_text
from harness.process import run

ELLIPSIS = "..."

# What is typed after this goes to the command's input. Only the answers are compared.
PROMPT = "(gdb) "

_TYPED = re.compile(rf"^{re.escape(PROMPT)}(.*\n)", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    command: str
    stdin: str
    output: str


def steps_of(session: str) -> list[Step]:
    before, *parts = re.split(r"^\$ ", session, flags=re.MULTILINE)
    if before or not parts:
        raise Failure("a console block starts with '$ COMMAND'")
    pairs = (part.split("\n", 1) for part in parts)
    return [Step(command, "".join(_TYPED.findall(shown)), _TYPED.sub("", shown))
            for command, shown in pairs]


def replay(steps: list[Step], compiler: Compiler, folder: Path) -> Path:
    """Gives the folder that the reader is in afterwards."""
    environment = {"PATH": f"{compiler.binary.parent}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
    status = 0
    for step in steps:
        # Each command has a shell of its own, which is handed the last one's `$?`.
        outcome = run(["bash", "-c", f"(exit {status}); {step.command}"], folder=folder,
                      stdin=step.stdin, environment=environment, stderr=subprocess.STDOUT)
        status = outcome.status
        printed = outcome.stdout.replace(PROMPT, "")
        if not _matches(step.output, printed):
            expect_text(f"the output of `{step.command}`", step.output, printed)
        if not step.output:
            outcome.expect_status(0)
        if moved := re.fullmatch(r"cd (\S+)", step.command):
            folder = (folder / moved[1]).resolve()
    return folder


def _matches(shown: str, printed: str) -> bool:
    pattern = "".join(map(_pattern_for, shown.splitlines(keepends=True)))
    return re.fullmatch(pattern, printed) is not None


def _pattern_for(line: str) -> str:
    """An ellipsis stands for any part of a line or, on a line of its own, for any lines."""
    if line == f"{ELLIPSIS}\n":
        return r"(?:.*\n)*?"
    return ".*".join(map(re.escape, line.split(ELLIPSIS)))
