"""Asks the library, through oracle.glen, and makes malformed input from good input."""
import os
import random
import unittest
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from command.fixture import CommandTest
from harness.process import run, scratch_folder

SEED = int(os.environ.get("GLEN_TEST_SEED", "1"))
Text = str | bytes
Question = TypeVar("Question", str, bytes)


@dataclass(frozen=True)
class Refusal:
    message: str


class OracleTest(unittest.TestCase):
    folder: Path
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = cls.enterClassContext(scratch_folder())
        cls.program = CommandTest.compiler.build(
            Path(__file__).with_suffix(".glen"), cls.folder / "oracle", "--check-leaks")

    def setUp(self) -> None:
        self.random = random.Random(SEED)

    def ask(self, function: str, texts: Iterable[Text], *options: str,
            environment: Mapping[str, str] | None = None) -> list[bytes | Refusal]:
        """The answer for each text. A trap or a leak fails the test."""
        questions = [" ".join([function, *map(_hex, (text, *options))]) + "\n" for text in texts]
        outcome = run([self.program], folder=self.folder, stdin="".join(questions),
                      environment=environment).expect_status(0)
        answers = [_read_answer(line) for line in outcome.stdout.splitlines()]
        self.assertEqual(len(answers), len(questions))
        return answers

    def assert_answers(self, function: str, expected: Mapping[Question, Text | None],
                       *options: str, environment: Mapping[str, str] | None = None) -> None:
        """`expected` has None for a text that must be refused."""
        answers = self.ask(function, expected, *options, environment=environment)
        for (text, wanted), answer in zip(expected.items(), answers):
            actual = None if isinstance(answer, Refusal) else answer
            self.assertEqual(actual, None if wanted is None else _encode(wanted),
                             f"{function} of {text!r:.300} gave {answer!r:.300}")

    def damage(self, text: Text, pieces: bytes) -> bytes:
        """The text after a few edits, which put in bytes from `pieces` or now and then any."""
        data = bytearray(_encode(text))
        for _ in range(self.random.randint(1, 3)):
            at = self.random.randint(0, len(data))
            source = pieces if self.random.random() < 0.9 else bytes(range(256))
            removed = self.random.choice((0, 0, 0, 1, 1, 1, 1, 2, 5, len(data)))
            data[at:at + removed] = self.random.choices(source, k=self.random.randint(0, 2))
        return bytes(data)


def _encode(text: Text) -> bytes:
    return text.encode() if isinstance(text, str) else text


def _hex(text: Text) -> str:
    return _encode(text).hex()


def _read_answer(line: str) -> bytes | Refusal:
    verdict, digits = line.split(" ")
    data = bytes.fromhex(digits)
    return data if verdict == "ok" else Refusal(data.decode(errors="replace"))
