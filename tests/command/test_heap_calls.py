"""Small objects are made and freed inline, unless one function has too many of them."""
from command.fixture import CommandTest

PROGRAM = """
interface Step {{ }}
{impls}
exported func main() {{
  steps = List<Step>();
  {additions}
  println(steps.len());
}}
"""


class HeapCallsTest(CommandTest):
    def write_steps(self, count: int) -> None:
        self.write("steps.glen", PROGRAM.format(
            impls="".join(f"struct S{i} {{ }} impl Step for S{i};\n" for i in range(count)),
            additions="".join(f"steps.add(S{i}());\n" for i in range(count))))

    def optimized_code(self) -> str:
        return self.glen("build", "steps.glen", "--emit", "llvm-opt").expect_status(0).stdout

    def test_a_few_are_inlined(self) -> None:
        self.write_steps(3)
        self.assertNotIn('@"glen.free#', self.optimized_code())

    def test_many_stay_calls_and_free_everything(self) -> None:
        self.write_steps(400)
        self.assertIn('@"glen.free#', self.optimized_code())
        outcome = self.glen("run", "steps.glen", "--check-leaks", "--verify").expect_status(0)
        self.assertEqual(outcome.stdout, "400\n")
