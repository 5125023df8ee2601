"""`glen explain` has an entry for every error and trap. tests/manual tries the entries' code."""
import re
import shutil
import textwrap

from command.fixture import UNKNOWN_NAME, CommandTest
from harness.layout import PROJECT
from harness.process import output_of
from harness.reports import error_names
from manual.markdown import blocks_of

TRAP_KINDS = ("bounds", "stale", "overlap", "division", "panic", "memory", "stack")
NAMES = error_names() + [f"trap.{kind}" for kind in TRAP_KINDS]


def section_of(name: str) -> str:
    page = (PROJECT / f"docs/errors/{name.split('.')[0]}.md").read_text()
    return page.split(f"\n## {name}\n")[1].split("\n## ")[0]


def label_of(name: str) -> str:
    """How a message gives this name."""
    if name.startswith("trap."):
        return f"trap[{name.removeprefix('trap.')}]"
    return f"warning[{name}]" if name.startswith(("unused.", "stale.")) else f"error[{name}]"


class ExplainTest(CommandTest):
    def explain(self, *words: str) -> str:
        return self.glen("explain", *words).expect_status(0).stdout

    def listed(self, *words: str) -> list[str]:
        return re.findall(r"^  (\S+) +\S", self.explain(*words), re.MULTILINE)

    def test_every_error_and_trap_is_listed_and_nothing_else(self) -> None:
        self.assertCountEqual(self.listed(), NAMES)

    def test_a_class_lists_its_own(self) -> None:
        for prefix in {name.split(".")[0] for name in NAMES}:
            with self.subTest(prefix):
                own = [name for name in NAMES if name.startswith(f"{prefix}.")]
                self.assertCountEqual(self.listed(prefix), own)

    def test_every_entry_shows_a_wrong_program_and_then_a_mended_one(self) -> None:
        for name in NAMES:
            with self.subTest(name):
                *_, wrong, mended = blocks_of(section_of(name))
                self.assertIn(label_of(name), wrong.mark + wrong.text)
                self.assertNotRegex(mended.mark + mended.text, r"(error|warning|trap)\[")
                ending = (f"Wrong:\n\n{textwrap.indent(wrong.text, '    ')}\n"
                          f"Mended:\n\n{textwrap.indent(mended.text, '    ')}")
                self.assertEqual(self.explain(label_of(name))[-len(ending):], ending)

    def test_the_class_can_be_left_out(self) -> None:
        for name in NAMES:
            with self.subTest(name):
                self.assertIn(self.explain(name), self.explain(name.split(".")[1]))

    def test_a_name_can_be_pasted_from_a_message(self) -> None:
        self.write("wrong.glen", UNKNOWN_NAME)
        message = self.glen("check", "wrong.glen").stderr
        for query in ("error[name.unknown]:", "[name.unknown]", "Name.Unknown", message):
            with self.subTest(query):
                self.assertEqual(self.explain(query), self.explain("name.unknown"))

    def test_a_mistyped_name_gets_a_suggestion(self) -> None:
        for typed, meant in (("type.mismach", "type.mismatch"), ("regoin", "region"),
                             ("stael", "trap.stale"), ("type.frozen", "region.frozen"),
                             ("error[move.use_after_move]", "move.used_after_move")):
            with self.subTest(typed):
                self.assert_refused(self.glen("explain", typed), f"did you mean `{meant}`?")

    def test_a_name_like_no_other_is_pointed_to_the_list(self) -> None:
        for typed in ("E0308", "x" * 10_000):
            with self.subTest(typed[:10]):
                self.assert_refused(self.glen("explain", typed), "`glen explain` lists them")

    def test_the_binary_needs_no_other_file(self) -> None:
        alone = shutil.copy(self.compiler.binary, self.folder)
        self.assertEqual(output_of([alone, "explain", "stale"]), self.explain("stale"))
