"""Every error that the compiler can report is seen, by name, in some test."""
import re
import unittest

from harness.layout import TESTS
from harness.reports import error_names

# The fail tests hold their recorded messages to the compiler's.
RECORDED = re.compile(r"^//\| .*: (?:error|warning)\[([\w.]+)\]", re.MULTILINE)
# For errors that a fail test cannot give, such as those of linking.
ASSERTED = re.compile(r'assertIn\("error\[([\w.]+)\]')


def names_in(files: str, pattern: re.Pattern[str]) -> set[str]:
    return {name for file in TESTS.glob(files)
            for name in pattern.findall(file.read_text(errors="replace"))}


class ErrorCoverageTest(unittest.TestCase):
    def test_every_error_is_exercised(self) -> None:
        seen = names_in("fail/**/*.glen", RECORDED) | names_in("command/test_*.py", ASSERTED)
        self.assertEqual(set(error_names()) - seen, set(), "add a case under tests/fail")
