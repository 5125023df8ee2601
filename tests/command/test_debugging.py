"""With `-g`, gdb and traps speak of the program in its own terms."""
import shutil
from pathlib import Path

from command.fixture import PROGRAMS, CommandTest
from harness.compiler import OPTIMIZATION_LEVELS, TRAP_STATUS
from harness.process import output_of, run

SOURCE = PROGRAMS / "fleet.glen"


def line_of(text: str) -> int:
    lines = SOURCE.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


class DebuggingTest(CommandTest):
    def build_fleet(self, level: str = "-O0") -> Path:
        shutil.copy(SOURCE, self.folder)
        self.glen("build", SOURCE.name, "-g", level, "--verify").expect_status(0)
        return self.folder / SOURCE.stem

    def gdb(self, *commands: str, trusts_script: bool = False, level: str = "-O0",
            program: Path | None = None) -> str:
        words = ["gdb", "-nx", "-batch"]
        if trusts_script:
            words += ["-iex", f"add-auto-load-safe-path {self.folder}"]
        for command in commands:
            words += ["-ex", command]
        return run([*words, program or self.build_fleet(level)], folder=self.folder,
                   environment={"LC_ALL": "C.UTF-8"}).stdout

    def assert_shows(self, output: str, *lines: str) -> None:
        for line in lines:
            self.assertIn(line, output.splitlines())

    def test_common_values_need_no_script(self) -> None:
        output = self.gdb(f"break fleet.glen:{line_of('println(inner)')}", "run", "info locals",
                          "print ship.name", "print numbers[1]",
                          "break total", "continue", "info args")
        self.assert_shows(output, "count = 3", 'title = "fleet 3"', "p = {x = 1.5, y = 2}",
                          "numbers = {4, 5}", '$1 = "Tern"', "$2 = 5", "items = {4, 5}",
                          "extra = 3")
        self.assertRegex(output, r"stale = .*Cannot access memory at address 0x")

    def test_the_script_shows_nested_values(self) -> None:
        output = self.gdb(f"break fleet.glen:{line_of('println(inner)')}", "run", "info locals",
                          "print fleet[0]", trusts_script=True)
        self.assert_shows(output, 'names = {"ann"}', 'ages = {["bo"] = 3}',
                          "shape = Circle {r = 2}", "maybe = Some {value = 3}",
                          'token = Word {text = "hé"}', "gone = <stale>")
        self.assertIn('$1 = {name = "Heron", hp = 40, crew = {}, friend = Some {value = &{', output)

    def test_function_values_enums_with_values_and_defer(self) -> None:
        shutil.copy(PROGRAMS / "counter.glen", self.folder)
        self.glen("build", "counter.glen", "-g", "-O0").expect_status(0)
        commands = ("break counter.glen:16", "run", "info locals", "next")
        output = run(["gdb", "-nx", "-batch", "-iex", f"add-auto-load-safe-path {self.folder}",
                      *(f"-ex={command}" for command in commands), "./counter"],
                     folder=self.folder).stdout
        self.assert_shows(output, "key = Space", "next = lambda {total = 2, step = 2}",
                          '14\t  defer println("deferred");')

    def test_unions_c_function_pointers_and_handles(self) -> None:
        source = self.write("bridge.glen", """\
            inl struct Word union { real f32; bits u32; }
            inl struct Plan { step extern func(int) int; none extern func(); word Word; }
            exported func main() {
              plan = Plan(n => 2 * n, null(), Word(real: 1.0));
              count = handle(3);
              println(int(plan.word.real) + count.take());
            }
            """)
        output = self.gdb("break bridge.glen:6", "run", "info locals", trusts_script=True,
                          program=self.build(source, "-g", "-O0"))
        self.assertRegex(output, r"plan = \{step = <main.\S+>, none = null, "
                                 r"word = \{real = 1, bits = 1065353216\}\}")
        self.assertRegex(output, r"count = Handle<int> 0x\w+00000001\n")

    def test_a_local_is_seen_only_in_its_scope(self) -> None:
        output = self.gdb(f"break fleet.glen:{line_of('p = Point')}", "run", "info locals",
                          f"break fleet.glen:{line_of('println(f(1))')}", "continue", "info locals")
        before, after = output.split("Breakpoint 2, ")
        self.assertNotIn("numbers =", before)
        self.assertIn("numbers =", after)
        self.assertNotIn("inner =", after)

    def test_stepping_enters_the_users_functions_and_not_the_librarys(self) -> None:
        first = line_of("numbers.add(4)")
        output = self.gdb(f"break fleet.glen:{first}", "run", "step", "step",
                          f"break fleet.glen:{line_of('total(&numbers')}", "continue", "step",
                          "backtrace")
        self.assert_shows(output, f"{first + 1}\t  numbers.add(5);",
                          f"{first + 2}\t  names = List<str>();")
        self.assertRegex(output, rf"#0  total \(items=..., extra=3, at=1\) "
                                 rf"at fleet.glen:{line_of('sum = 0')}\n"
                                 r"#1 .* lambda#1 .*\n#2 .* main \(\) at fleet.glen:")

    def test_optimized_code_has_lines(self) -> None:
        output = self.gdb("break glen_trap_bounds", "run", "backtrace", level="-O2")
        self.assertRegex(output, rf" total \(.*\) at fleet.glen:{line_of('items[at]')}\n")

    def test_a_type_that_leads_to_ever_larger_ones_is_described(self) -> None:
        self.write("nest.glen", """
            struct Nest<T> { inner Opt<Nest<Nest<T>>>; weak Opt<&&Nest<(T, T)>>; raw *Nest<[]T>; }
            exported func main() { nest = Nest<int>(None(), None(), null<Nest<[]int>>()); }""")
        self.glen("build", "nest.glen", "-g", "--verify").expect_status(0)

    def test_a_trap_shows_the_call_stack(self) -> None:
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                trapped = run([self.build_fleet(level)]).expect_status(TRAP_STATUS)
                self.assertEqual(trapped.stderr.splitlines()[1:], [
                    f"  in total at fleet.glen:{line_of('items[at]')}",
                    f"  in lambda#1 at fleet.glen:{line_of('total(&numbers')}",
                    f"  in main at fleet.glen:{line_of('f(7)')}"])

    def test_the_call_stack_shows_a_source_of_any_extension(self) -> None:
        for name in ("old.vale", "UPPER.GLEN"):
            with self.subTest(name):
                self.write(name, 'exported func main() { panic("stop"); }\n')
                trapped = self.glen("run", name, "-g", "-O0").expect_status(TRAP_STATUS)
                self.assertEqual(trapped.stderr.splitlines()[1:], [f"  in main at {name}:1"])

    def test_a_runaway_recursion_shows_its_top(self) -> None:
        self.write("deep.glen", """\
            func down(n int) int { down(n + 1) + 1 }
            exported func main() { println(down(0)); }
            """)
        trapped = self.glen("run", "deep.glen", "-g", "-O0").expect_status(TRAP_STATUS)
        lines = trapped.stderr.splitlines()
        self.assertEqual(lines[:2], ["trap[stack]: stack overflow", "  in down at deep.glen:1"])
        self.assertEqual(lines[-1], "  ...")

    def test_profilers_find_glen_names_without_debug_information(self) -> None:
        source = self.write("named.glen", """\
            #!NoInline func thrice(n int) int { 3 * n }
            exported func main() { println(thrice(args().len())); }
            """)
        self.assertIn(" main.thrice\n", output_of(["nm", self.build(source)]))
