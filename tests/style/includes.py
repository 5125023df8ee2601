"""Finds the includes in the compiler that break the order of its stages."""
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# The one stage that may see LLVM's IR.
BACKEND = "backend"
LLVM_IR_HEADERS = ("llvm/IR/", "llvm/Analysis/", "llvm/Transforms/", "llvm/Passes/",
                   "llvm/Target/", "llvm/CodeGen/")

SOURCE_SUFFIXES = (".cpp", ".h", ".def", ".inc")
STAGE_CALL = re.compile(r"^[ \t]*glen_stage\(\s*(\w+)", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


@dataclass(frozen=True)
class Include:
    line: int
    spelling: str
    # The file that it names, if that is one of the compiler's own.
    header: Path | None


class Sources:
    """The compiler's folder, with its stages in the order of their `glen_stage` calls."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._stages: list[str] = STAGE_CALL.findall((root / "CMakeLists.txt").read_text())

    def faults(self) -> Iterator[str]:
        for entry in sorted(self._root.iterdir()):
            if entry.name in self._stages:
                for source in sorted(entry.rglob("*")):
                    if source.suffix in SOURCE_SUFFIXES:
                        yield from self._faults_in(source)
            elif entry.is_dir():
                yield f"{entry.name}/: no glen_stage call names this folder"
            elif entry.suffix in SOURCE_SUFFIXES:
                yield f"{entry.name}: this file is in no stage"

    def _faults_in(self, source: Path) -> Iterator[str]:
        stage = self._stage_of(source)
        later_stages = self._stages[self._stages.index(stage) + 1:]
        for include in self._includes_of(source):
            place = f"{source.relative_to(self._root)}:{include.line}"
            if include.header and self._stage_of(include.header) in later_stages:
                yield f"{place}: {include.spelling} belongs to a later stage"
            elif stage != BACKEND and self._shows_llvm_ir(include, seen=set()):
                yield f"{place}: {include.spelling} shows LLVM's IR outside the backend"

    def _shows_llvm_ir(self, include: Include, seen: set[Path]) -> bool:
        """Follows the backend's headers, since any other is reported at its own include."""
        header = include.header
        if header is None:
            return include.spelling.startswith(LLVM_IR_HEADERS)
        if header in seen or self._stage_of(header) != BACKEND:
            return False
        seen.add(header)
        return any(self._shows_llvm_ir(inner, seen) for inner in self._includes_of(header))

    def _includes_of(self, source: Path) -> Iterator[Include]:
        for number, line in enumerate(source.read_text().splitlines(), start=1):
            if match := INCLUDE.match(line):
                yield Include(number, match[1], self._find(match[1], source))

    def _find(self, spelling: str, source: Path) -> Path | None:
        """Searches as the build does: beside the source, in the compiler, then in the project."""
        for folder in (source.parent, self._root, self._root.parent):
            if (header := (folder / spelling).resolve()).is_file():
                return header if header.is_relative_to(self._root) else None
        return None

    def _stage_of(self, file: Path) -> str:
        return file.relative_to(self._root).parts[0]
