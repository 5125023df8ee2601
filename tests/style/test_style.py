"""The project's own Glen source is formatted."""
from command.fixture import CommandTest
from style.sources import formatted_sources


class StyleTest(CommandTest):
    def test_sources_are_formatted(self) -> None:
        outcome = self.glen("fmt", "--check", *formatted_sources())
        self.assertEqual(outcome.stdout + outcome.stderr, "", "run ./dev format")
        self.assertEqual(outcome.status, 0)
