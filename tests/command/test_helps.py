"""A help that holds code works: written into the program, that code mends it."""
import re

from command.fixture import CommandTest
from command.help_cases import CASES, DECLARATIONS, PACKAGES, Case, Way

SPAN = re.compile("«(.*?)»", re.DOTALL)
HELP = re.compile(r"^ *help: (.*)$", re.MULTILINE)
SNIPPET = re.compile("`(.+?)`")


def whole_program(text: str) -> str:
    """A case with no `func` is the body of `main`."""
    if not re.search(r"\bfunc\b", text):
        text = f"exported func main() {{\n{text}\n}}"
    elif "func main" not in text:
        text += "\nexported func main() { }"
    return f"{text}\n{DECLARATIONS}"


class HelpTest(CommandTest):
    def test_following_a_help_mends_the_program(self) -> None:
        for name, text in PACKAGES.items():
            self.write(name, text)
        for case in CASES:
            with self.subTest(case.program):
                self.follow(case)

    def follow(self, case: Case) -> None:
        program = whole_program(case.program)
        self.write("main.glen", SPAN.sub(r"\1", program))
        report = self.glen("check", "main.glen").stderr
        helps = HELP.findall(report)
        self.assertEqual(len(helps), 1, report)
        for way in case.ways:
            mended = program.replace(*way.also, 1)
            before, _, after = SPAN.split(mended)
            mended = before + self.code_from(helps[0], way) + after
            self.write("main.glen", mended)
            outcome = self.glen("check", "main.glen")
            self.assertEqual((outcome.status, outcome.stderr), (0, ""), f"{report}\n{mended}")

    def code_from(self, advice: str, way: Way) -> str:
        snippets = SNIPPET.findall(advice)
        self.assertLess(way.snippet, len(snippets), advice)
        code: str = snippets[way.snippet]
        for placeholder, text in way.fill.items():
            self.assertIn(placeholder, code, advice)
            code = code.replace(placeholder, text, 1)
        return way.within.replace("$", code)
