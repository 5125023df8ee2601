"""How vector masks are held and counted, with and without mask registers."""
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

RANK = """\
#!NoInline
func rank(numbers ReadOnlySpan<int>, start int, limit int) int {{
  start + numbers.slice(start, {count}).countWhere(number => number < limit)
}}

exported func main() {{ println(rank([5, 3, 9, 1, 7, 2, 8, 4, 6], args().len() + 1, 5)); }}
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

    def test_all_the_lanes_of_a_mask_are_counted_at_once(self) -> None:
        self.write("rank.glen", RANK.format(count=8))
        code = self.glen("build", "rank.glen", "--emit", "llvm-opt", "--cpu", "x86-64-v4").stdout
        self.assertIn("llvm.ctpop", code)
        self.assertNotIn("extractelement <8 x i1>", code)

    def test_a_count_is_right_however_it_fills_a_vector(self) -> None:
        for count, expected in {3: "3", 4: "3", 7: "5", 8: "5"}.items():
            with self.subTest(count=count):
                self.write("rank.glen", RANK.format(count=count))
                self.assertEqual(self.glen("run", "rank.glen").stdout.strip(), expected)
