"""Every shape of the `scaling` suite prints the right answer at a small size."""
from bench.scaling import SHAPES
from bench.sources import write_sources
from command.fixture import CommandTest
from harness.compiler import OPTIMIZATION_LEVELS, SELF_CHECKS
from harness.process import output_of

SMALL_SIZE = 40


class ShapeTest(CommandTest):
    def test_shapes(self) -> None:
        for name, shape in SHAPES.items():
            program = shape.generate(SMALL_SIZE)
            if program.answer is None:
                continue  # test_benchmarks.py holds it against its twin.
            write_sources(self.folder / name, program.sources)
            for level in OPTIMIZATION_LEVELS:
                with self.subTest(name, level=level):
                    built = self.compiler.build(
                        self.folder / name, self.folder / "program", level, *SELF_CHECKS)
                    self.assertEqual(output_of([built]), f"{program.answer}\n")
