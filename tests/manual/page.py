"""Follows one page from top to bottom in an empty folder, as a reader would."""
import re
from pathlib import Path

from harness.compiler import ERROR_STATUS, TRAP_STATUS, Compiler
from harness.failure import Failure
from harness.process import Outcome, scratch_folder
from manual.markdown import Block, blocks_of
from manual.session import replay, steps_of

# Blocks that cannot be tried here: commands that change the machine, and other programs' input.
ONLY_SHOWN = ("sh", "text", "cpp", "json", "lua", "toml")
UNNAMED_FILE = "example.glen"
STATUSES = {"error": ERROR_STATUS, "warning": 0, "trap": TRAP_STATUS}

_FILE_NAME = re.compile(r"// ([\w/.]+\.\w+)(, continued)?\n")
_REPORT = re.compile(r"(?:^|: )((?:error|warning|trap)\[[\w.]+\]):", re.MULTILINE)
_MAIN = re.compile(r"\bfunc main\(")


class Reader:
    def __init__(self, compiler: Compiler, folder: Path) -> None:
        self._compiler = compiler
        self._folder = folder
        # Glen files that no command has named since they were written.
        self._untried: set[str] = set()

    def follow(self, block: Block) -> None:
        named = _FILE_NAME.match(block.text)
        if block.language == "console":
            self._replay(block.text)
        elif named and block.language in ("glen", "c") and not block.mark:
            self._save(named[1], block.text, append=bool(named[2]))
        elif block.language == "glen":
            self._try_alone(block)
        elif block.language not in ONLY_SHOWN:
            raise Failure(f"a block of '{block.language}' cannot be tried; see tests/README.md")

    def check_untried_files(self) -> None:
        while self._untried:
            self._glen("check", self._untried.pop()).expect_status(0)

    def _save(self, name: str, text: str, append: bool) -> None:
        if name in self._untried and not append:
            self.check_untried_files()
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{path.read_text()}\n{text}" if append else text)
        if path.suffix == ".glen":
            self._untried.add(name)

    def _replay(self, session: str) -> None:
        steps = steps_of(session)
        words = {word for step in steps if step.command.startswith("glen ")
                 for word in step.command.split()}
        # In a project, a command with no path names them all.
        if (self._folder / "glen.toml").exists() and words & {"check", "test", "run", "build"}:
            self._untried.clear()
        self._untried = {
            name for name in self._untried if not {name, str(Path(name).parent)} & words}
        self._folder = replay(steps, self._compiler, self._folder)

    def _try_alone(self, block: Block) -> None:
        is_fragment = block.mark == "statements"
        source = f"exported func main() {{\n{block.text}}}\n" if is_fragment else block.text
        path = self._folder / UNNAMED_FILE
        path.write_text(source)
        outcome = self._glen("run" if _MAIN.search(source) else "check", UNNAMED_FILE)
        path.unlink()
        if is_fragment or not block.mark:
            outcome.expect_status(0)
            if _REPORT.search(outcome.stderr):
                raise outcome.failure("gave a warning")
        elif set(_REPORT.findall(outcome.stderr)) != {block.mark}:
            raise outcome.failure(f"did not give {block.mark}, and that alone")
        else:
            outcome.expect_status(STATUSES[block.mark.partition("[")[0]])

    def _glen(self, *words: str) -> Outcome:
        return self._compiler.invoke(*words, folder=self._folder)


def faults_of(page: str, compiler: Compiler) -> list[str]:
    """What is untrue in the text of a page. Each fault starts with its line, or with `end`."""
    faults = []
    with scratch_folder() as folder:
        reader = Reader(compiler, folder)
        for block in blocks_of(page):
            try:
                reader.follow(block)
            except Failure as failure:
                faults.append(f"{block.line}: {failure}")
        try:
            reader.check_untried_files()
        except Failure as failure:
            faults.append(f"end: {failure}")
    return faults
