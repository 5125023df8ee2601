"""Runs a command to its end and captures what it did."""
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar

from harness.failure import Failure

Word = str | Path
Command = Sequence[Word]
Stream = int | IO[bytes]
Job = TypeVar("Job")
Result = TypeVar("Result")

# Only a hang takes this long. No test measures time.
HANG_SECONDS = 180


@dataclass(frozen=True)
class Outcome:
    """A finished command. A negative status is the signal that ended it."""

    command: Command
    status: int
    stdout: str
    stderr: str

    def expect_status(self, status: int) -> "Outcome":
        if self.status != status:
            raise self.failure(f"exited with {self.status}, not {status}")
        return self

    def failure(self, complaint: str) -> Failure:
        return Failure(f"{_spell(self.command)}\n{complaint}\n{self.stderr}".rstrip())


def run(command: Command, *, folder: Path | None = None, stdin: str = "",
        environment: Mapping[str, str] | None = None,
        stdout: Stream = subprocess.PIPE, stderr: Stream = subprocess.PIPE) -> Outcome:
    """`environment` adds to this process's own. A stream that is sent elsewhere reads as empty."""
    try:
        finished = subprocess.run(
            command, cwd=folder, input=stdin.encode(), env={**os.environ, **(environment or {})},
            stdout=stdout, stderr=stderr, timeout=HANG_SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure(f"{_spell(command)}\nstill ran after {HANG_SECONDS} s") from None
    except OSError as error:
        raise Failure(f"{_spell(command)}\ncould not start: {error.strerror}") from None
    return Outcome(command, finished.returncode, _decode(finished.stdout), _decode(finished.stderr))


def output_of(command: Command, *, folder: Path | None = None) -> str:
    """The standard output of a command that must succeed."""
    return run(command, folder=folder).expect_status(0).stdout


def map_on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """For work that spends its time waiting on commands."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(work, jobs))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="glen-") as name:
        yield Path(name)


def _spell(command: Command) -> str:
    return shlex.join(map(str, command))


def _decode(data: bytes | None) -> str:
    # Text mode would turn CRLF into LF, and so hide a stray carriage return.
    return (data or b"").decode(errors="backslashreplace")
