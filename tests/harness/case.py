"""What the comments of a test program say must happen to it."""
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from harness.compiler import TRAP_STATUS
from harness.failure import Failure
from harness.interpreter import GIVING_UP_STATUSES, STOP_STATUS
from harness.layout import EXAMPLES
from harness.process import Word
from harness.recording import COMPILER_OUTPUT, lines_of, read_text

_ANNOTATION = re.compile(r"//([><~!]) ?(.*?)\r?$")


@dataclass(frozen=True)
class Place:
    file: Path
    line: int


@dataclass(frozen=True)
class Trap:
    kind: str
    place: Place
    # `stop` for a rule that the reference interpreter finds broken.
    word: str = "trap"


@dataclass
class Case:
    program: Path
    arguments: list[str] = field(default_factory=list)
    input_files: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    link_inputs: list[Word] = field(default_factory=list)
    stdin: str = ""
    stdout: str = ""
    stderr_parts: list[str] = field(default_factory=list)
    status: int = 0
    trap: Trap | None = None
    # The status with which the reference interpreter gives up, if it must.
    giving_up_status: int | None = None
    error_classes: dict[Place, set[str]] = field(default_factory=dict)
    warning_classes: dict[Place, set[str]] = field(default_factory=dict)
    check_limits: dict[str, int] = field(default_factory=dict)
    instance_counts: dict[str, int] = field(default_factory=dict)


def main_file(path: Path) -> Path:
    """The file that stands for a case, which may be a folder."""
    return path / "main.glen" if path.is_dir() else path


def read_case(path: Path) -> Case:
    case = Case(program=path)
    for file in sorted(path.rglob("*.glen")) if path.is_dir() else [path]:
        for number, line in enumerate(lines_of(read_text(file)), start=1):
            annotation = _ANNOTATION.search(line)
            # A recorded message quotes source lines, and their annotations with them.
            if annotation and not line.startswith(COMPILER_OUTPUT.marker):
                _annotate(case, annotation[1], annotation[2], Place(file, number))
    return case


def _annotate(case: Case, sign: str, text: str, place: Place) -> None:
    match sign:
        case ">":
            case.stdout += f"{text}\n"
        case "<":
            case.stdin += f"{text}\n"
        case "~":
            _apply_marker(case, text, place)
        case "!":
            _apply_directive(case, text, place)


def _apply_marker(case: Case, text: str, place: Place) -> None:
    match text.split():
        case ["error", classes]:
            case.error_classes[place] = set(classes.split("|"))
        case ["warning", classes]:
            case.warning_classes[place] = set(classes.split("|"))
        case ["trap", kind]:
            case.trap = Trap(kind, place)
            case.status = TRAP_STATUS
        case ["stop", kind]:
            case.trap = Trap(kind, place, "stop")
            case.status = STOP_STATUS
        case _:
            raise Failure(f"{place.file}:{place.line}: unknown marker '{text}'")


def _apply_directive(case: Case, text: str, place: Place) -> None:
    folder = place.file.parent
    match shlex.split(text):
        case ["example", name]:
            case.program = EXAMPLES / name
        case ["args", *arguments]:
            case.arguments = arguments
        case ["flags", *flags]:
            case.flags += flags
        case ["files", *names]:
            case.input_files += [folder / name for name in names]
        case ["link", *words]:
            case.link_inputs += [word if word.startswith("-") else folder / word for word in words]
        case ["interpreter", reason] if reason in GIVING_UP_STATUSES:
            case.giving_up_status = GIVING_UP_STATUSES[reason]
        case ["exit", status]:
            case.status = int(status)
        case ["stderr", *words] if words:
            case.stderr_parts.append(" ".join(words))
        case ["checks", *limits] if limits:
            pairs = (limit.split("<=") for limit in limits)
            case.check_limits |= {counter: int(most) for counter, most in pairs}
        case ["instances", function, count]:
            case.instance_counts[function] = int(count)
        case _:
            raise Failure(f"{place.file}:{place.line}: unknown directive '{text}'")
