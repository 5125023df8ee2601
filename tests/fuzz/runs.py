"""What one run of a generated program did, in a form that builds and the interpreter share."""
import os
import re
from dataclasses import dataclass

# A `main` that makes several runs prints this after each, with its status as `waitpid` gives it.
_END_OF_RUN = re.compile(r"== (\d+)\n")
_TRAP = re.compile(r"(\S+:\d+:\d+): trap\[(\w+)\].*", re.DOTALL)


@dataclass(frozen=True)
class Run:
    """A trap's text is left out, since it may say more in one build than in another."""

    output: str
    # Negative for a signal.
    status: int
    trap_position: str = ""
    trap_kind: str = ""

    @staticmethod
    def of(both_streams: str, status: int) -> "Run":
        trap = _TRAP.search(both_streams)
        if not trap:
            return Run(both_streams, status)
        return Run(both_streams[:trap.start()], status, trap[1], trap[2])

    def __str__(self) -> str:
        trap = f"{self.trap_position}: trap[{self.trap_kind}]\n" if self.trap_kind else ""
        return f"{self.output}{trap}status {self.status}"


def split_runs(both_streams: str) -> tuple[list[Run], str]:
    """The runs that were marked as ended, and the text after the last of those."""
    *parts, rest = _END_OF_RUN.split(both_streams)
    runs = [Run.of(output, os.waitstatus_to_exitcode(int(status)))
            for output, status in zip(parts[::2], parts[1::2])]
    return runs, rest


def runs_of_process(both_streams: str, status: int, planned_count: int) -> list[Run]:
    """For a process that makes its runs itself, so that the last one to start decides its status.

    A leak is found only at the very end, and so is blamed on that run.
    """
    marked, rest = split_runs(both_streams)
    if len(marked) == planned_count:
        rest = marked.pop().output + rest
    return [*marked, Run.of(rest, status)]
