"""When a list is kept in columns, and when it must not be, by what `--explain-layout` says."""
from command.fixture import CommandTest
from harness.layout import PROJECT

PROGRAM = """\
    import stdlib.tasks.*;
    struct Vec imm {{ x float; y float; z float; }}
    struct Body {{ position! Vec; velocity! Vec; colour Vec; age! int; }}
    func rest() Body {{ Body(Vec(0.0, 0.0, 0.0), Vec(0.0, 0.0, 0.0), Vec(0.0, 0.0, 0.0), 0) }}
    func reset(vec ref Vec) {{ set vec = Vec(0.0, 0.0, 0.0); }}
    func count(bodies List<Body>) int {{ bodies.len() }}
    exported func main() {{
      bodies = List<Body>();
      foreach round in 0..9 {{
        bodies.add(rest());
        foreach body in bodies {{ set body.age += 1; }}
        {in_loop}
      }}
      {at_end}
    }}
    """
USES_ALL = "foreach b in bodies { println(b.position.x + b.velocity.x + b.colour.x); }"


class ColumnsTest(CommandTest):
    def has_columns(self, *options: str, in_loop: str = "", at_end: str = "") -> bool:
        source = self.write("main.glen", PROGRAM.format(in_loop=in_loop, at_end=at_end))
        report = self.glen("build", source, "--explain-layout", *options).expect_status(0).stdout
        self.assertIn("`Body` is a value", report)
        return "`Body` is a value, which its lists keep in columns" in report

    def test_a_loop_over_few_fields_gets_columns(self) -> None:
        self.assertTrue(self.has_columns())
        self.assertTrue(self.has_columns(at_end=USES_ALL + " println(bodies[3].age);"))

    def test_the_program_that_runs_in_columns_does(self) -> None:
        source = PROJECT / "tests/run/elision/columns.glen"
        report = self.glen("build", source, "--explain-layout", "-o", "program").stdout
        self.assertIn("`Body` is a value, which its lists keep in columns", report)

    def test_elements_stay_whole_where_that_is_cheaper(self) -> None:
        self.assertFalse(self.has_columns(in_loop=USES_ALL))
        self.assertFalse(self.has_columns(in_loop="println(bodies[round * 7 % (round + 1)].age);"))

    def test_elements_stay_whole_where_code_needs_their_bytes_together(self) -> None:
        for use in ("reset(ref bodies[0].velocity);", "bodies.insert(0, rest());",
                    "println((spawn count(bodies)).join());"):
            with self.subTest(use):
                self.assertFalse(self.has_columns(at_end=use))

    def test_a_debugger_sees_whole_elements(self) -> None:
        self.assertFalse(self.has_columns("-g"))
