"""How soon `glen lsp` answers, on a generated program of 10,000 lines."""
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.generated_program import large_program
from bench.table import print_row
from command.editor import Document, Editor, Json, encode
from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import scratch_folder

LINES = 10_000
ROUNDS = 40
LAST_LINE = "println(state);"

# Until the answer has been read, and those for which the server ran meanwhile.
Seconds = tuple[float, float]


@dataclass(frozen=True)
class Action:
    """A request at the `$` of `place`, which is the last line of `main`, or a wait for errors."""

    place: str
    method: str | None = None
    follows_keystroke: bool = True


ACTIONS = {
    "errors": Action("println(stat$);"),
    "no-errors": Action("println(state$);"),
    "hover": Action("println(sta$te);", "hover", follows_keystroke=False),
    "edit-hover": Action("println(sta$te);", "hover"),
    "edit-members": Action("println(cells.$", "completion"),
    "edit-names": Action("println(st$", "completion"),
    "edit-signature": Action("stir7(&storage, $", "signatureHelp"),
    "references": Action("sti$r7(cells, -1);", "references", follows_keystroke=False),
    "outline": Action("$println(state);", "documentSymbol", follows_keystroke=False),
    "rename": Action("sti$r7(cells, -1);", "rename", follows_keystroke=False),
}


def measure(compiler: Compiler, names: list[str]) -> None:
    print_row("", "median", "worst", "median CPU")
    for name in names:
        walls, cpus = zip(*sample(compiler, ACTIONS[name], LINES, ROUNDS))
        cells = (statistics.median(walls), max(walls), statistics.median(cpus))
        print_row(name, *(f"{seconds * 1000:.1f} ms" for seconds in cells))


def sample(compiler: Compiler, action: Action, lines: int, rounds: int) -> list[Seconds]:
    text = large_program(lines)["main.glen"].replace(LAST_LINE, action.place.replace("$", ""))
    with scratch_folder() as folder, Editor(compiler) as editor:
        editor.initialize()
        document = Document(editor, folder / "main.glen", text + "// END")
        return [_perform(action, document) for _ in range(rounds)]


def _perform(action: Action, document: Document) -> Seconds:
    editor = document.editor
    document.errors()
    messages = document.encode_replacement("END", "xEND") if action.follows_keystroke else b""
    if action.method is None:
        return _time(editor, messages, document.errors)
    params = document.params(action.place, newName="renamed")
    messages += encode(f"textDocument/{action.method}", params, id="timed")
    return _time(editor, messages, lambda: _expect_answer(editor.result("timed")))


def _expect_answer(result: Json) -> None:
    if not result or result == {"isIncomplete": False, "items": []}:
        raise Failure("the server had no answer")


def _time(editor: Editor, messages: bytes, wait: Callable[[], object]) -> Seconds:
    cpu, wall = _cpu_seconds(editor), time.perf_counter()
    editor.write(messages)
    wait()
    return time.perf_counter() - wall, _cpu_seconds(editor) - cpu


def _cpu_seconds(editor: Editor) -> float:
    threads = Path(f"/proc/{editor.server.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9
