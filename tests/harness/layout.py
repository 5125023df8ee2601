"""Where things are in the source tree."""
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
PROJECT = TESTS.parent
EXAMPLES = PROJECT / "examples"
