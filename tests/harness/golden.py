"""Golden tests: programs that end in requests for dumps, each followed by its answer."""
import shlex
from pathlib import Path

from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import scratch_folder
from harness.recording import COMPILER_OUTPUT, read_text, text_of

REQUEST_MARKER = "//! "


def record(compiler: Compiler, path: Path) -> str:
    """The test's text with today's dumps."""
    source = COMPILER_OUTPUT.erase(read_text(path))
    _expect_requests_at_end(source)
    lines = []
    for line in source:
        lines.append(line)
        if line.startswith(REQUEST_MARKER):
            lines += COMPILER_OUTPUT.quote(_dump(compiler, path, line.removeprefix(REQUEST_MARKER)))
    return text_of(lines)


def _expect_requests_at_end(source: list[str]) -> None:
    """Code below a dump would move whenever the dump grew, and so change the dump again."""
    requests = [index for index, line in enumerate(source) if line.startswith(REQUEST_MARKER)]
    if not requests:
        raise Failure(f"no line asks for a dump, as in '{REQUEST_MARKER}emit mono'")
    if any(line and not line.startswith("//") for line in source[requests[0]:]):
        raise Failure("code follows the first request for a dump")


def _dump(compiler: Compiler, path: Path, request: str) -> str:
    options = shlex.split(f"--{request}")
    with scratch_folder() as scratch:
        if "--emit" not in options:
            options += ["-o", str(scratch / "program")]
        outcome = compiler.invoke("build", path.name, "--verify", *options, folder=path.parent)
    outcome.expect_status(0)
    if not outcome.stdout.strip():
        raise outcome.failure("printed nothing")
    return compiler.portable(outcome.stdout)
