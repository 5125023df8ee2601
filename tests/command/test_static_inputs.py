"""What a static library can take in."""
from command.fixture import CommandTest
from harness.compiler import CLANG
from harness.process import output_of


class StaticInputsTest(CommandTest):
    def test_an_input_that_holds_no_code_itself_is_refused(self) -> None:
        self.write("twice.glen", "exported func twice(n int) int { 2 * n }")
        self.write("helper.c", "int helper(void) { return 1; }")
        output_of([CLANG, "-c", "helper.c"], folder=self.folder)
        output_of(["ar", "rcT", "thin.a", "helper.o"], folder=self.folder)
        self.write("script.a", "GROUP ( helper.o )")
        for name in ("thin.a", "script.a"):
            with self.subTest(name):
                self.assert_refused(self.glen("build", "twice.glen", name, "--lib"), name)
                self.assertNotIn("libtwice.a", self.file_names())
