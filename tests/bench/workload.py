"""The programs under workloads/, their sizes and what they must print."""
import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path

from harness.failure import expect_text
from harness.process import Command, Outcome, run

WORKLOADS = Path(__file__).resolve().parent / "workloads"


@dataclass(frozen=True)
class Size:
    arguments: str
    # The output at this size is in a .txt file of this stem, or its hash is in a .sha256 file.
    expectation: Path

    def command(self, program: Command) -> Command:
        return [*program, *self.arguments.split()]

    def check(self, program: Command) -> Outcome:
        """Runs `program` at this size, and fails unless it prints what it must."""
        outcome = run(self.command(program)).expect_status(0)
        what = f"the output of {self.expectation.parent.name} from {Path(program[-1]).name}"
        text = self.expectation.with_suffix(".txt")
        if text.exists():
            expect_text(what, text.read_text(), outcome.stdout)
        else:
            expect_text(what, self.expectation.with_suffix(".sha256").read_text().strip(),
                        hashlib.sha256(outcome.stdout.encode()).hexdigest())
        return outcome


@dataclass(frozen=True)
class Workload:
    folder: Path
    suite: str
    small: Size
    full: Size
    # A second size for timing, whose data fits in the cache.
    cached: Size | None

    @property
    def name(self) -> str:
        return self.folder.name


def all_workloads() -> list[Workload]:
    with (WORKLOADS / "workloads.tsv").open() as table:
        return [_workload(row) for row in csv.DictReader(table, delimiter="\t")]


def workloads_of(suite: str) -> dict[str, Workload]:
    return {workload.name: workload for workload in all_workloads() if workload.suite == suite}


def _workload(row: dict[str, str]) -> Workload:
    folder = WORKLOADS / row["name"]
    cached = Size(row["cached_n"], folder / "expected-cached") if row["cached_n"] else None
    return Workload(folder, row["suite"], small=Size(row["small_n"], folder / "expected-small"),
                    full=Size(row["default_n"], folder / "expected"), cached=cached)
