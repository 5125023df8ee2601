"""What every command test starts from."""
import os
import textwrap
import unittest
from pathlib import Path

from harness.compiler import DEFAULT_BINARY, Compiler
from harness.process import Outcome, Word, scratch_folder

PROGRAMS = Path(__file__).resolve().parent / "programs"
HELLO = 'exported func main() { println("hello"); }\n'
UNKNOWN_NAME = "exported func main() { println(missing); }\n"


def spellings(text: str) -> dict[str, str]:
    """The same text, as different editors save it."""
    return {"plain": text,
            "byte-order mark": f"\ufeff{text}",
            "CRLF": text.replace("\n", "\r\n"),
            "CR": text.replace("\n", "\r"),
            "tabs": text.replace("  ", "\t"),
            "no last newline": text.rstrip("\n")}


class CommandTest(unittest.TestCase):
    """Each test gets an empty folder, in which `glen` runs."""

    compiler = Compiler.at(os.environ.get("GLEN", DEFAULT_BINARY))
    maxDiff = None

    def setUp(self) -> None:
        self.folder = self.enterContext(scratch_folder())

    def write(self, name: str, text: str) -> Path:
        """Creates a file and its folders. The text loses its common indentation."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(text).encode())
        return path

    def glen(self, *words: Word) -> Outcome:
        return self.compiler.invoke(*words, folder=self.folder)

    def build(self, source: Path, *options: Word) -> Path:
        return self.compiler.build(source, self.folder / source.stem, "--verify", *options)

    def file_names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def assert_refused(self, outcome: Outcome, culprit: str) -> None:
        """The command failed without crashing, in one line that names `culprit`."""
        self.assertGreater(outcome.status, 0, outcome.stderr)
        self.assertEqual(outcome.stdout, "")
        self.assertRegex(outcome.stderr, r"\A.+\n\Z")
        self.assertIn(culprit, outcome.stderr)
