"""A build that uses the cache gives the same bytes as one that does not, whatever befalls it."""
import os
import random
import re
import subprocess
from pathlib import Path
from unittest import mock

from command.fixture import HELLO, CommandTest
from harness.compiler import TRAP_STATUS
from harness.process import output_of, run

STAGE_COUNT = 24
STAGE = """\
struct Tally{0} {{ total! int; }}
#!NoInline
func stage{0}(numbers ReadOnlySpan<int>, start int) int {{
  tally = Tally{0}(start);
{1}  return tally.total + "stage {0}".len() + numbers[start];
}}
"""
STEP = "  set tally.total = (tally.total ^ numbers[{0}]) * {1};\n"
INSERTIONS = [
    "\n",
    "  // A remark.\n",
    "  set tally.total += numbers[tally.total & 3];\n",
    '  if start < 0 { println("{float(start)} is new text"); }\n',
    "  set tally.total += numbers.map(n => n * start).len();\n",
    "  set tally.total += Spare(start).amount;\n",
]
GIBIBYTE = 1 << 30


def staged_program() -> str:
    steps = "".join(STEP.format(index % 4, 3 + 2 * index) for index in range(16))
    stages = "".join(STAGE.format(number, steps) for number in range(STAGE_COUNT))
    calls = "".join(f"  println(stage{number}(numbers, args().len()));\n"
                    for number in range(STAGE_COUNT))
    return ("struct Spare { amount int; }\n" + stages
            + f"exported func main() {{\n  numbers = []int(4, i => i);\n{calls}}}\n")


def insert(text: str, stage: int, line: str) -> str:
    anchor = f"  tally = Tally{stage}(start);\n"
    return text.replace(anchor, anchor + line)


class CacheTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.cache = self.folder / "the cache"
        self.enterContext(mock.patch.dict(os.environ, GLEN_CACHE=str(self.cache)))
        self.source = self.write("main.glen", HELLO)
        self.program = self.folder / "program"

    def missed_parts(self, *options: str) -> int:
        """Builds the program, and gives how many of its parts had to be compiled."""
        outcome = self.glen("build", self.source, "-o", self.program, "--time", *options)
        counts = re.search(r"(\d+) of (\d+) parts were in the cache",
                           outcome.expect_status(0).stderr)
        assert counts, outcome.stderr
        self.part_count = int(counts[2])
        return self.part_count - int(counts[1])

    def assert_same_as_clean(self, *options: str) -> None:
        clean = self.folder / "clean"
        with mock.patch.dict(os.environ, GLEN_CACHE="off"):
            self.glen("build", self.source, "-o", clean, *options).expect_status(0)
        self.assertTrue(clean.read_bytes() == self.program.read_bytes(), "the bytes differ")

    def entries(self) -> list[Path]:
        return sorted(self.cache.glob("llvmcache-*"))

    def test_random_edits_give_the_bytes_of_a_clean_build(self) -> None:
        chance = random.Random(1)
        text = staged_program()
        self.write("main.glen", text)
        self.assertEqual(self.missed_parts(), self.part_count)
        self.assertGreater(self.part_count, 4)
        self.assertEqual(self.missed_parts(), 0)
        for line in chance.sample(INSERTIONS, len(INSERTIONS)):
            text = insert(text, chance.randrange(STAGE_COUNT), line)
            self.write("main.glen", text)
            with self.subTest(line):
                self.assertLess(self.missed_parts(), self.part_count)
                self.assert_same_as_clean()

    def test_a_new_line_spoils_only_the_table_of_lines(self) -> None:
        self.write("main.glen", staged_program())
        self.missed_parts()
        self.write("main.glen", "\n" * 1000 + staged_program())
        self.assertEqual(self.missed_parts(), 1)
        outcome = run([self.program, *"abcd"]).expect_status(TRAP_STATUS)
        self.assertRegex(outcome.stderr, r"main.glen:1022:\d+: trap\[bounds\]")

    def test_other_options_get_other_code(self) -> None:
        self.write("main.glen", """\
            exported func main() {
              values = []float(100 + args().len(), i => float(i));
              foreach ref value in values { set value *= 1.5; }
              println(values[args().len()]);
            }
            """)
        for options in map(str.split, ("", "-O0", "-g", "--cpu x86-64-v2", "--cpu x86-64-v3",
                                       "--cpu x86-64-v2 --count-checks", "--explain-loops")):
            with self.subTest(options):
                self.missed_parts(*options)
                self.assert_same_as_clean(*options)

    def test_a_damaged_entry_is_made_again(self) -> None:
        self.missed_parts()
        first, second = (entry.read_bytes() for entry in self.entries())
        flipped = first[:200] + bytes([first[200] ^ 1]) + first[201:]
        for name, contents in {"empty": b"", "cut short": first[:-1], "one bit": flipped,
                               "another's": second}.items():
            with self.subTest(name):
                self.entries()[0].write_bytes(contents)
                self.assertEqual(self.missed_parts(), 1)
                self.assert_same_as_clean()
                self.assertEqual(self.missed_parts(), 0)

    def test_a_folder_that_cannot_be_used_costs_only_time(self) -> None:
        for folder in (self.source, self.source / "below", "/proc/self"):
            with self.subTest(folder), mock.patch.dict(os.environ, GLEN_CACHE=str(folder)):
                outcome = self.glen("run", self.source).expect_status(0)
                self.assertEqual((outcome.stdout, outcome.stderr), ("hello\n", ""))

    def test_a_write_that_fails_costs_only_time(self) -> None:
        """The limit on the size of files fails a write as a full disk does, and then the link."""
        limited = run(["prlimit", "--fsize=100", self.compiler.binary, "run", self.source])
        self.assertNotIn("internal error", limited.stderr)
        self.assertEqual([entry.stat().st_size for entry in self.entries()], [100, 100])
        self.assertEqual(self.missed_parts(), 2)
        self.assert_same_as_clean()

    def test_builds_at_once_share_a_folder(self) -> None:
        self.write("main.glen", staged_program())
        outputs = [self.program, self.folder / "second", self.folder / "third"]
        builds = [subprocess.Popen([self.compiler.binary, "build", self.source, "-o", output])
                  for output in outputs]
        self.assertEqual([build.wait(timeout=120) for build in builds], [0, 0, 0])
        self.assertEqual(len({output.read_bytes() for output in outputs}), 1)
        self.assertEqual(self.missed_parts(), 0)
        self.assert_same_as_clean()

    def test_the_size_is_bounded_and_what_a_killed_build_left_goes_too(self) -> None:
        left = self.write("the cache/llvmcache-partial-123456.tmp.o", "")
        os.truncate(left, 2 * GIBIBYTE)
        os.utime(left, (left.stat().st_atime - 60,) * 2)
        self.missed_parts()
        self.assertFalse(left.exists())
        self.assertEqual(self.missed_parts(), 0)

    def test_pruning_harms_no_file_of_the_user_s(self) -> None:
        for name in ("llvmcache.timestamp", "Thin-notes.txt"):
            with self.subTest(name):
                self.glen("clean").expect_status(0)
                notes = self.write("notes.txt", "mine")
                os.utime(notes, (0, 0))
                self.cache.mkdir(exist_ok=True)
                (self.cache / name).symlink_to(notes)
                self.missed_parts()
                self.assertEqual(notes.read_text(), "mine")
        self.assertTrue((self.cache / "Thin-notes.txt").exists())

    def test_clean_removes_the_entries_and_nothing_else(self) -> None:
        self.glen("clean").expect_status(0)
        self.missed_parts()
        notes = self.write("the cache/notes.txt", "mine")
        self.glen("clean").expect_status(0)
        self.assertEqual(list(self.cache.iterdir()), [notes])

    def test_it_is_in_the_user_s_cache_folder_unless_it_is_off(self) -> None:
        home = self.folder / "home"
        for setting, is_used in (("off", False), ("", True)):
            with mock.patch.dict(os.environ, GLEN_CACHE=setting, XDG_CACHE_HOME=str(home)):
                self.assertEqual(output_of([self.compiler.binary, "run", self.source]), "hello\n")
            self.assertEqual(any(home.glob("glen/llvmcache-*")), is_used)
