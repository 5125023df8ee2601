"""How the masks of a loop in lanes are held, with and without mask registers."""
from command.fixture import CommandTest

ESCAPES = """\
#!NoInline
func escapes(starts ReadOnlySpan<float>, counts Span<int>) {
  foreach i in 0..starts.len() {
    z = starts[i];
    count = 0;
    while count < 100 and z < 4.0 {
      set z = z * z + 0.3;
      set count += 1;
    }
    set counts[i] = count;
  }
}

exported func main() {
  counts = filled(args().len(), 0);
  escapes(filled(args().len(), 0.1), counts);
  println(counts);
}
"""


class MaskTest(CommandTest):
    def optimized_for(self, cpu: str) -> str:
        self.write("escapes.glen", ESCAPES)
        return self.glen("build", "escapes.glen", "--emit", "llvm-opt", "--cpu", cpu,
                         "--verify").expect_status(0).stdout

    def test_a_carried_mask_is_as_wide_as_its_floats_with_avx2(self) -> None:
        code = self.optimized_for("x86-64-v3")
        self.assertIn("phi <16 x i64>", code)
        self.assertNotIn("phi <16 x i1>", code)

    def test_it_stays_in_a_mask_register_with_avx512(self) -> None:
        self.assertIn("phi <16 x i1>", self.optimized_for("x86-64-v4"))
