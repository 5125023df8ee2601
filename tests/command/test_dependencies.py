"""`glen add`, and dependencies that are folders."""
import os
import shutil

from command.dependency_fixture import DependencyTest, giving
from command.project_fixture import manifest, printing


class FolderTest(DependencyTest):
    def test_it_is_imported_by_the_name_that_it_was_given_and_used_as_it_is(self) -> None:
        self.library("original", giving("alias", 1))
        self.add("alias", "../original")
        self.use("alias")
        self.assertEqual(self.output(), "1")
        self.library("original", giving("alias", 2))
        self.assertEqual(self.output(), "2")
        self.assertEqual(list(self.stored()), ["glen.toml"])

    def test_its_path_is_stored_from_the_manifest_s_folder_whatever_it_holds(self) -> None:
        self.write('a "b\\ ü/lib.glen', giving("odd", 1))
        self.use("odd")
        (self.app / "inner").mkdir()
        self.app /= "inner"
        self.add("odd", '../../a "b\\ ü')
        self.assertIn(r'"../a \"b\\ ü"', (self.app.parent / "glen.toml").read_text())
        self.assertEqual(self.output(), "1")

    def test_each_project_has_its_own_packages_and_dependencies(self) -> None:
        self.library("deep", "const N = 100;\n" + giving("deep", "N"))
        self.library("lib", giving("lib", "inner() + deep()", "util", "deep"),
                     'deep = { path = "../deep" }')
        self.write("lib/util/a.glen", giving("inner", 10))
        self.write("app/util/a.glen", giving("outer", 1))
        self.write("app/deep/a.glen", "const N = 1000;\n" + giving("own", "N"))
        self.add("lib", "../lib")
        self.write("app/main.glen", printing("lib", "lib.util", "util", "deep",
                                             value="lib() + inner() + outer() + own()"))
        self.assertEqual(self.output(), "1121")
        shutil.rmtree(self.app / "deep")
        self.assertIn("there is no package `deep`", self.in_app("check").expect_status(1).stderr)

    def test_its_tests_and_warnings_are_its_own(self) -> None:
        self.library("app/lib", 'func lib() int { spare = 1; 2 }\ntest "theirs" { panic(""); }\n')
        self.write("app/plain/a.glen", 'test "theirs too" { panic(""); }\n')
        self.add("lib", "lib")
        self.add("plain", "plain")
        self.use("lib")
        outcome = self.in_app("test", "--deny-warnings").expect_status(0)
        self.assertEqual(outcome.stdout + outcome.stderr, "0 passed, 0 failed\n")

    def test_an_unknown_name_is_traced_to_it(self) -> None:
        self.library("lib", giving("answer", 1))
        self.add("lib", "../lib")
        self.write("app/main.glen", printing(value="answer()"))
        self.assertIn("add `import lib.*;`", self.in_app("check").stderr)

    def test_a_bad_request_changes_nothing(self) -> None:
        self.library("lib", "")
        self.write("empty/notes.txt", "")
        self.write("app/own/a.glen", "")
        self.write("broken/glen.toml", "format = 1\nname = ")
        self.add("lib", "../lib")
        for words, culprit in {
                ("lib", "../lib"): "glen.toml:5:1: `lib` is a dependency already",
                ("app", "../lib"): "the name of this project",
                ("own", "../lib"): "a package of this project",
                ("while", "../lib"): "cannot name a dependency",
                ("a.b", "../lib"): "cannot name a dependency",
                ("a", "../absent"): "glen: there is no folder `../absent`",
                ("a", "../empty"): "no .glen files",
                ("a", "../broken"): "../broken/glen.toml:2:",
                ("a", "."): "cycle",
                ("a", "a\nb"): "control characters",
                ("a",): "needs a name"}.items():
            with self.subTest(words):
                self.assert_refused_unchanged("add", *words, culprit=culprit)

    def test_a_name_in_the_manifest_hides_nothing_of_the_project(self) -> None:
        self.library("lib", "")
        self.write("app/own/a.glen", "")
        for name, culprit in {"my_app": "the name of this", "own": "a package of this"}.items():
            with self.subTest(name):
                self.write("app/glen.toml", manifest("my-app", f'{name} = {{ path = "../lib" }}'))
                self.assert_refused_unchanged("check", culprit=culprit)

    def test_two_folders_that_are_spelled_alike_are_told_apart(self) -> None:
        self.library("base", "")
        self.library("other/base", "")
        self.library("other/lib", "", 'base = { path = "../base" }')
        self.add("base", "../base")
        self.assert_refused_unchanged("add", "lib", "../other/lib", culprit="needs `../other/base`")

    def test_a_manifest_does_not_grow_past_what_can_be_read(self) -> None:
        self.library("lib", "")
        self.write("app/glen.toml", (manifest("app") + "#").ljust(1 << 20))
        self.assert_refused_unchanged("add", "lib", "../lib", culprit="bytes at most")

    def test_a_pipe_among_its_sources_is_refused(self) -> None:
        os.mkfifo(self.library("lib", giving("lib", 1)) / "pipe.glen")
        self.add("lib", "../lib")
        self.use("lib")
        self.assert_refused_unchanged("check", culprit="pipe.glen` is not a regular file")
        self.write("app/main.glen", printing(value="lib()"))
        self.assertIn("add `import lib.*;`", self.in_app("check").expect_status(1).stderr)

    def test_another_dependency_inside_it_changes_none_of_its_imports(self) -> None:
        self.library("lib", giving("lib", "text()", "text"))
        self.write("lib/text/a.glen", giving("text", "util()", "util"))
        self.write("lib/util/a.glen", giving("util", 1))
        self.write("lib/text/util/a.glen", giving("util", 20))
        self.add("lib", "../lib")
        self.add("inner", "../lib/text")
        self.write("app/main.glen", printing("inner", "lib", value="text() + lib()"))
        self.assertEqual(self.output(), "21")

    def test_a_program_named_by_its_file_is_loaded_once(self) -> None:
        self.write("app/main.glen", printing("part", value="part(Point(3))")
                   + "struct Point { x int; }\n")
        self.write("app/part/a.glen", "import app.*;\nfunc part(point Point) int { point.x }\n")
        self.assertEqual(self.in_app("run", "-O0", "main.glen").expect_status(0).stdout, "3\n")

    def test_a_plain_folder_knows_itself_by_each_of_its_names(self) -> None:
        self.write("plain/a.glen", giving("plain", "part()", "plain.part"))
        self.write("plain/part/a.glen", giving("part", 2))
        self.library("lib", "", 'other = { path = "../plain" }')
        self.add("plain", "../plain")
        self.add("lib", "../lib")
        self.use("plain")
        self.assertEqual(self.output(), "2")

    def test_a_cycle_is_spelled_out(self) -> None:
        self.library("a", "", 'b = { path = "../b" }')
        self.library("b", "", 'a = { path = "../a" }')
        self.assert_refused_unchanged("add", "a", "../a", culprit="`a` needs `b` needs `a`")

    def test_another_project_of_the_same_name_is_no_cycle(self) -> None:
        self.library("other", "")
        self.library("a", "", 'app = { path = "../other" }')
        self.assert_refused_unchanged("add", "a", "../a", culprit="only one `app`, which is this")
