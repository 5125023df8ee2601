"""`glen profile`, and the builds that its profiles guide."""
import os
import re
from pathlib import Path
from unittest import mock

from command.fixture import PROGRAMS, CommandTest, spellings
from harness.compiler import TRAP_STATUS
from harness.process import output_of

SOURCE = (PROGRAMS / "profiled.glen").read_text()
# It was written for a hundred calls of `weigh`.
FIRST_FORMAT = PROGRAMS / "format_1.profile"


class ProfileTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.source = self.write("main.glen", SOURCE)
        self.profile = self.folder / "runs.profile"

    def record(self, count: int, status: int = 0) -> None:
        self.glen("profile", self.source, "-o", self.profile, "--",
                  str(count)).expect_status(status)

    def calls_of_weigh(self, profile: Path) -> int | None:
        """What the optimizer is told."""
        text = self.glen("build", self.source, "--profile", profile,
                         "--emit", "llvm-opt").expect_status(0).stdout
        node = re.search(r"^define.*@main\.weigh\(.* !prof (!\d+)", text, re.MULTILINE)
        count = node and re.search(rf'^{node[1]} = .*entry_count", i64 (\d+)', text, re.MULTILINE)
        return int(count[1]) if count else None

    def test_runs_add_up_and_guide_a_build(self) -> None:
        self.record(100)
        self.assertEqual(self.calls_of_weigh(self.profile), 100)
        self.record(250)
        self.assertEqual(self.calls_of_weigh(self.profile), 350)
        program = self.build(self.source, "--profile", self.profile)
        self.assertEqual(output_of([program, "100"]), "rare\n100\n")

    def test_a_run_that_traps_counts(self) -> None:
        self.record(50, TRAP_STATUS)
        self.assertEqual(self.calls_of_weigh(self.profile), 50)

    def test_threads_lose_no_count(self) -> None:
        with mock.patch.dict(os.environ, GLEN_THREADS="4"):
            self.record(1_000_000)
        self.assertEqual(self.calls_of_weigh(self.profile), 1_000_000)

    def test_older_source_still_serves_the_functions_that_are_as_they_were(self) -> None:
        self.record(100)
        self.write("main.glen", "\n" + SOURCE.replace("  println(weights", """\
            if count == 0 { return; }
            println(weights"""))
        self.assertEqual(self.calls_of_weigh(self.profile), 100)
        self.write("main.glen", SOURCE.replace("return n;", "if n > 99 { print(1); }\nreturn n;"))
        self.assertIsNone(self.calls_of_weigh(self.profile))
        program = self.build(self.source, "--profile", self.profile)
        self.assertEqual(output_of([program, "100"]), "rare\n1100\n")

    def test_the_first_format_opens_however_it_was_saved(self) -> None:
        for name in ("plain", "byte-order mark", "CRLF", "no last newline"):
            with self.subTest(name):
                self.profile.write_bytes(spellings(FIRST_FORMAT.read_text())[name].encode())
                self.assertEqual(self.calls_of_weigh(self.profile), 100)

    def test_a_damaged_profile_is_refused_and_left_alone(self) -> None:
        text = FIRST_FORMAT.read_text()
        damages = {"damaged": [text[:len(text) // 2], text.replace("\n100\n", "\n101\n"), "\0\1"],
                   "newer glen": [text.replace("format 1", "format 99")]}
        for culprit, texts in damages.items():
            for damaged in texts:
                self.profile.write_text(damaged)
                self.assert_refused(self.glen("run", self.source, "--profile", self.profile),
                                    culprit)
                self.assert_refused(self.glen("profile", self.source, "-o", self.profile), culprit)
                self.assertEqual(self.profile.read_text(), damaged)

    def test_a_project_names_its_profile(self) -> None:
        self.write("glen.toml", 'format = 1\nname = "app"\nprofile = "runs.profile"\n')
        self.glen("profile", "--", "100").expect_status(0)
        self.assertEqual(self.calls_of_weigh(self.profile), 100)
        guided = self.glen("build", "--emit", "llvm-opt").expect_status(0)
        self.assertIn('"function_entry_count", i64 100}', guided.stdout)
