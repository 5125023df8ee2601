"""Output that is kept inside a test file, as comment lines that start with a marker."""
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Recording:
    marker: str

    def erase(self, text: str) -> list[str]:
        """The lines of `text` that are not recorded output."""
        return [line for line in lines_of(text) if not line.startswith(self.marker)]

    def quote(self, output: str) -> list[str]:
        return [f"{self.marker} {line}" if line else self.marker for line in lines_of(output)]


COMPILER_OUTPUT = Recording("//|")
PROGRAM_OUTPUT = Recording("//>")


def lines_of(text: str) -> list[str]:
    """Unlike `str.splitlines`, breaks only where the compiler counts a new line."""
    return text.removesuffix("\n").split("\n") if text else []


def text_of(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def with_trailer(lines: list[str], trailer: list[str]) -> str:
    """The text of `lines`, then one blank line, then `trailer`."""
    body = text_of(lines).rstrip("\n") + "\n"
    return f"{body}\n{text_of(trailer)}" if trailer else body


def read_text(path: Path) -> str:
    """Keeps carriage returns, so that an update leaves a file's line endings alone."""
    return path.read_bytes().decode(errors="surrogateescape")


def write_text(path: Path, text: str) -> None:
    path.write_bytes(text.encode(errors="surrogateescape"))
