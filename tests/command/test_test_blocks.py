"""`glen test` runs each `test` block on its own."""
from command.fixture import HELLO, CommandTest
from harness.compiler import OPTIMIZATION_LEVELS

SUITE = """\
    func area(w int, h int) int { w * h }
    test "area of a square" { assertEq(area(2, 2), 4); }
    test "wrong area" { println("before"); assertEq(area(2, 3), 7); }
    test "past the end" { a = [1]; println(a[args().len() + 1]); }
    test "area of nothing" { assertEq(area(0, 5), 0); }
    """


class TestBlocksTest(CommandTest):
    def test_a_trap_fails_one_test_and_the_rest_run(self) -> None:
        self.write("shapes.glen", SUITE)
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                report = self.glen("test", "shapes.glen", level).expect_status(1).stdout
                self.assertEqual(report.splitlines(), [
                    "test area of a square ... ok",
                    "test wrong area ... FAILED",
                    "before",
                    "shapes.glen:3:40: trap[panic]: assertion failed: 6 != 7",
                    "test past the end ... FAILED",
                    "shapes.glen:4:41: trap[bounds]: index 1 is out of bounds for length 1",
                    "test area of nothing ... ok",
                    "2 passed, 2 failed"])
        self.assertEqual(self.file_names(), ["shapes.glen"])

    def test_a_filter_picks_tests_by_part_of_their_names(self) -> None:
        self.write("shapes.glen", SUITE)
        report = self.glen("test", "shapes.glen", "area of").expect_status(0).stdout
        self.assertEqual(report.splitlines()[-1], "2 passed, 0 failed")

    def test_a_filter_that_picks_nothing_fails(self) -> None:
        self.write("shapes.glen", SUITE)
        report = self.glen("test", "shapes.glen", "volume").expect_status(1).stdout
        self.assertEqual(report, "no test's name holds `volume`\n")

    def test_a_program_without_tests_passes(self) -> None:
        self.write("hello.glen", HELLO)
        report = self.glen("test", "hello.glen").expect_status(0).stdout
        self.assertEqual(report, "0 passed, 0 failed\n")

    def test_imported_packages_are_tested_and_main_does_not_run(self) -> None:
        self.write("app/main.glen", '''\
            import util.*;
            exported func main() { panic("main ran"); }
            test "own" { assertEq(one(), 1); }
            ''')
        self.write("app/util/one.glen", 'func one() int { 1 }\ntest "imported" { }\n')
        self.assertEqual(self.glen("test", "app").expect_status(0).stdout,
                         "test own ... ok\ntest imported ... ok\n2 passed, 0 failed\n")

    def test_other_ways_to_fail_are_named(self) -> None:
        self.write("ends.glen", '''\
            extern func abort();
            test "exits" { exit(3); }
            test "aborts" { abort(); }
            ''')
        report = self.glen("test", "ends.glen").expect_status(1).stdout
        self.assertIn("the test exited with status 3", report)
        self.assertIn("the test was stopped: Aborted", report)

    def test_an_exit_before_the_end_fails_whatever_its_status(self) -> None:
        self.write("early.glen", "".join(f'test "t{n}" {{ exit({n}); }}\n' for n in range(256)))
        report = self.glen("test", "early.glen", "-O0").expect_status(1).stdout.splitlines()
        self.assertEqual(report[:2], ["test t0 ... FAILED", "the test exited with status 0"])
        self.assertEqual(report[-1], "0 passed, 256 failed")

    def test_a_compile_error_runs_nothing(self) -> None:
        self.write("broken.glen", 'test "fine" { }\ntest "broken" { missing(); }\n')
        outcome = self.glen("test", "broken.glen").expect_status(1)
        self.assertEqual(outcome.stdout, "")
        self.assertIn("error[name.unknown]", outcome.stderr)

    def test_a_leak_fails_its_test_and_is_named(self) -> None:
        self.write("leaks.glen", '''\
            struct Node { next! Opt<Node>; }
            const GREETING = "hello".repeat(2);
            test "keeps a constant" { assert(GREETING.len() == 10); }
            test "owns itself" {
              node = Node(None());
              seen = &node;
              set seen.next = Some(node);
            }
            ''')
        self.assertEqual(self.glen("test", "leaks.glen").expect_status(1).stdout.splitlines(), [
            "test keeps a constant ... ok", "test owns itself ... FAILED",
            "leak: 1 cell was never freed", "  1 of `Node`", "1 passed, 1 failed"])


class FolderTest(CommandTest):
    def names_run(self, folder: str) -> list[str]:
        report = self.glen("test", folder, "-O0").expect_status(0)
        self.assertEqual(report.stderr, "")
        *verdicts, totals = report.stdout.splitlines()
        self.assertEqual(totals, f"{len(verdicts)} passed, 0 failed")
        return sorted(verdict.split()[1] for verdict in verdicts)

    def test_packages_are_found_at_any_depth_with_no_program_above(self) -> None:
        self.write("all/text/words/a.glen", 'import util.*;\ntest "words" { one(); }\n')
        self.write("all/util/a.glen", 'func one() { }\ntest "util" { }\n')
        self.write("all/.hidden/a.glen", 'test "hidden" { }\n')
        self.write("all/untested/a.glen", "func f() { missing(); }\n")
        (self.folder / "all/loop").symlink_to(".")
        self.assertEqual(self.names_run("all"), ["util", "words"])

    def test_programs_and_projects_within_keep_their_own_imports(self) -> None:
        self.write("all/tool/main.glen", f'import util.*;\n{HELLO}test "tool" {{ one(); }}\n')
        self.write("all/tool/util/a.glen", 'func one() { }\ntest "util" { }\n')
        self.write("all/library/a.glen", 'import parts.*;\ntest "library" { two(); }\n')
        self.write("all/library/parts/a.glen", "func two() { }\n")
        self.write("all/project/glen.toml", 'format = 1\nname = "project"\n'
                   'dependencies.two.path = "../library/parts"\n')
        self.write("all/project/deep/a.glen", 'import two.*;\ntest "project" { two(); }\n')
        self.assertEqual(self.names_run("all"), ["library", "project", "tool", "util"])

    def test_a_package_that_several_programs_import_is_tested_once(self) -> None:
        for name in ("a", "b"):
            self.write(f"{name}.glen", f'import util.*;\n{HELLO}test "{name}" {{ one(); }}\n')
        self.write("util/a.glen", 'func one() { }\ntest "util" { }\n')
        self.assertEqual(self.names_run("."), ["a", "b", "util"])

    def test_a_program_that_does_not_compile_fails_and_the_others_run(self) -> None:
        self.write("all/bad/main.glen", f'{HELLO}test "unclosed {{ }}\n')
        self.write("all/good/main.glen", f'{HELLO}test "good" {{ }}\n')
        outcome = self.glen("test", "all").expect_status(1)
        self.assertEqual(outcome.stdout, "test good ... ok\n1 passed, 0 failed\n")
        self.assertIn("all/bad/main.glen:2:", outcome.stderr)
        self.assertIn("1 of the 2 programs did not compile", outcome.stderr)

    def test_a_folder_with_no_sources_is_refused(self) -> None:
        self.write("notes/todo.txt", "")
        self.assert_refused(self.glen("test", "notes"), "notes")
