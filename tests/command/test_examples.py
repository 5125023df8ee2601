"""What the cases in tests/examples cannot say about the examples."""
from pathlib import Path

from command.fixture import CommandTest, spellings
from harness.case import read_case
from harness.layout import EXAMPLES, TESTS
from harness.process import output_of, run
from harness.suites import find_cases

WIDTH, HEIGHT = 120, 90
HEADER = f"P6\n{WIDTH} {HEIGHT}\n255\n".encode()

# For each example that reads a file: the arguments before the file, and a sample of it.
READERS = {"expenses": ((), "spending.csv"),
           "grep.glen": (("-n", "."), "unix.txt"),
           "json_format.glen": ((), "ship.json"),
           "log_report.glen": (("--format", "csv"), "requests.jsonl"),
           "word_count.glen": ((), "unix.txt")}


def strongest_channel(picture: bytes, x: int, y: int) -> str:
    start = len(HEADER) + 3 * (y * WIDTH + x)
    return max(zip(picture[start:start + 3], ("red", "green", "blue")))[1]


class ExamplesTest(CommandTest):
    def test_every_example_has_a_case(self) -> None:
        examples = {*EXAMPLES.glob("*.glen"), *(m.parent for m in EXAMPLES.glob("*/main.glen"))}
        tested = {read_case(case).program for case in find_cases(TESTS / "examples")}
        self.assertEqual(tested, examples)

    def test_input_files_read_the_same_however_they_are_saved(self) -> None:
        for example, (arguments, sample) in READERS.items():
            program = self.build(EXAMPLES / example, "-O0")
            text = (TESTS / "examples/data" / sample).read_text(encoding="utf-8-sig")
            outputs = {name: output_of([program, *arguments, self.write("input", spelling)])
                       for name, spelling in spellings(text).items()}
            self.assertEqual(outputs, dict.fromkeys(outputs, outputs["plain"]), example)

    def test_the_examples_own_tests_pass(self) -> None:
        """Those of `combinators` run too, since the interpreter imports it."""
        outcome = self.glen("test", EXAMPLES / "interpreter.glen").expect_status(0)
        self.assertIn("7 passed, 0 failed", outcome.stdout)

    def render(self, ray_tracer: Path, threads: int) -> bytes:
        picture = self.folder / f"{threads}.ppm"
        command = (ray_tracer, picture, str(WIDTH))
        run(command, environment={"GLEN_THREADS": str(threads)}).expect_status(0)
        return picture.read_bytes()

    def test_the_ray_tracer_draws_one_picture_on_any_number_of_threads(self) -> None:
        ray_tracer = self.build(EXAMPLES / "ray_tracer.glen")
        picture = self.render(ray_tracer, threads=1)
        self.assertTrue(picture.startswith(HEADER))
        self.assertEqual(len(picture), len(HEADER) + 3 * WIDTH * HEIGHT)
        self.assertEqual(strongest_channel(picture, 0, 0), "blue")
        self.assertEqual(strongest_channel(picture, WIDTH // 2, HEIGHT // 2), "red")
        self.assertEqual(strongest_channel(picture, WIDTH - 1, HEIGHT - 1), "green")
        for threads in (2, 7):
            self.assertEqual(self.render(ray_tracer, threads), picture)
