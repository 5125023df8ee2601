"""`glen new`, the manifest, and what each command does inside a project."""
import os
import random
import unittest

from command.fixture import HELLO, spellings
from command.project_fixture import ProjectTest, manifest, printing
from harness.process import output_of, run

TWICE = "int twice(int n) { return 2 * n; }\n"


class NewTest(ProjectTest):
    def test_a_program_runs_passes_its_test_and_is_formatted(self) -> None:
        self.assertEqual(self.output(), "Hello, world!")
        self.assertIn("1 passed, 0 failed", self.in_app("test").expect_status(0).stdout)
        self.in_app("check", "--deny-warnings").expect_status(0)
        self.in_app("fmt", "--check").expect_status(0)

    def test_a_library_passes_its_test_and_has_no_main(self) -> None:
        self.glen("new", "--lib", "größe-2/").expect_status(0)
        self.assertIn("1 passed", self.glen("test", "größe-2").expect_status(0).stdout)
        self.glen("fmt", "--check", "größe-2").expect_status(0)
        self.assert_refused(self.glen("run", "größe-2"), "`größe-2` has no `main`")

    def test_its_own_name_is_imported_with_underscores_for_hyphens(self) -> None:
        self.glen("new", "--lib", "my-lib").expect_status(0)
        self.write("my-lib/answer.glen", "func answer() int { 42 }\n")
        self.write("my-lib/inner/twice.glen", "import my_lib.*;\nfunc twice() int { 2 * answer() }")
        self.glen("check", "my-lib").expect_status(0)

    def test_it_touches_nothing_that_exists_and_leaves_nothing_when_it_fails(self) -> None:
        self.write("app/main.glen", HELLO)
        for name in ("app", "a b", 'a"b', "a\nb", "", ".", "x.glen", "absent/inner"):
            with self.subTest(name):
                self.assert_refused(self.glen("new", name), "glen: ")
        self.assertEqual(self.file_names(), ["app"])
        self.assertEqual((self.app / "main.glen").read_text(), HELLO)

    def test_git_ignores_the_executable(self) -> None:
        self.in_app("build", "-O0").expect_status(0)
        self.commit("app")
        self.assertEqual(self.git("app", "ls-files").split(),
                         [".gitignore", "glen.toml", "main.glen"])


class InsideTest(ProjectTest):
    def test_every_command_works_from_a_folder_within(self) -> None:
        self.write("app/main.glen", printing("text.words", value="word()"))
        self.write("app/text/words/word.glen", '/// A word.\nfunc word() str {"hi"}\ntest "t" { }')
        self.app /= "text"
        self.assertEqual(self.output(), "hi")
        self.in_app("check").expect_status(0)
        self.assertEqual(self.in_app("test").stdout, "test t ... ok\n1 passed, 0 failed\n")
        self.assertIn("text.words", self.in_app("doc").expect_status(0).stdout)
        self.in_app("fmt").expect_status(0)
        self.assertIn('{ "hi" }', (self.app / "words/word.glen").read_text())

    def test_doc_names_packages_from_the_top_folder(self) -> None:
        self.write("app/text/word.glen", '/// A word.\nfunc word() str { "hi" }\n')
        page = self.in_app("doc").expect_status(0).stdout
        self.assertTrue(page.startswith("# app\n"), page)
        self.assertIn("import text.*;", page)

    def test_the_output_has_the_project_s_name(self) -> None:
        self.write("app/glen.toml", manifest("my-tool"))
        self.in_app("build", "-O0").expect_status(0)
        self.assertEqual(output_of([self.app / "my-tool"]), "Hello, world!\n")
        self.assert_refused_unchanged("build", "-o", "glen.toml", culprit="not be overwritten")

    def test_errors_name_files_from_the_current_folder(self) -> None:
        self.write("app/main.glen", printing(value="missing"))
        self.assertRegex(self.in_app("check").stderr, r"\Amain\.glen:1:")
        self.assertRegex(self.glen("check", "app").stderr, r"\Aapp/main\.glen:1:")

    def test_check_and_test_cover_packages_that_nothing_imports(self) -> None:
        self.write("app/more-tests/a.glen", 'import app.*;\ntest "apart" { _ = greeting(""); }\n')
        self.write("app/inner/glen.toml", manifest("inner"))
        self.write("app/inner/a.glen", 'test "of another project" { missing(); }\n')
        self.assertIn("2 passed, 0 failed", self.in_app("test").expect_status(0).stdout)
        self.assertEqual(self.in_app("test", "apart").stdout,
                         "test apart ... ok\n1 passed, 0 failed\n")
        self.write("app/unused/a.glen", "func f() int { missing }\n")
        self.assertIn("unused/a.glen:1:", self.in_app("check").expect_status(1).stderr)
        self.assertEqual(self.output(), "Hello, world!")

    def test_a_file_within_imports_from_the_top(self) -> None:
        for name in ("one", "two"):
            self.write(f"app/examples/{name}.glen", printing("app", value=f'greeting("{name}")'))
        self.assertEqual(self.in_app("run", "examples/two.glen").stdout, "Hello, two!\n")
        self.in_app("check").expect_status(0)

    def test_the_manifest_names_c_files_and_libraries(self) -> None:
        self.write("app/native/twice.c", TWICE)
        self.write("app/main.glen", "extern func twice(n int) int;\n"
                   "extern func zlibCompileFlags() u64;\n"
                   + printing(value='"{twice(21)} {zlibCompileFlags() > 0}"'))
        self.write("app/glen.toml",
                   manifest("app", settings='c-files = ["native/twice.c"]\nlibraries = ["z"]'))
        self.app /= "native"
        self.assertEqual(self.output(), "42 true")

    def test_outside_a_project_a_path_is_needed(self) -> None:
        for command in ("run", "build", "check", "test", "fmt", "doc", "update"):
            with self.subTest(command):
                self.assert_refused(self.glen(command), "project")
        self.assert_refused(self.glen("add", "app", "app"), "glen new")

    @unittest.skipIf(os.geteuid() != 0, "only root can give a file away")
    def test_another_user_s_manifest_in_a_shared_folder_is_not_read(self) -> None:
        self.write("shared/hello.glen", HELLO)
        os.chown(self.write("shared/glen.toml", "not a manifest"), 1, 1)
        self.assert_refused(self.glen("check", "shared/hello.glen"), "glen.toml")
        (self.folder / "shared").chmod(0o1777)
        self.glen("check", "shared/hello.glen").expect_status(0)


class ManifestTest(ProjectTest):
    MISTAKES = {
        "": "1:1: the file must start with `format = 1`",
        'format = "1"': "1:10: `format` is a number",
        'format = 2\nnew-key = 1': "1:10: format 2 needs a newer Glen",
        "format = 1": "the key `name` is missing",
        "format = 1\nname = app": "2:8: this is not TOML",
        "format = 1\nname = 3": "2:8: `name` needs a string",
        'format = 1\nname = "../app"': "2:8: `../app` cannot name a project",
        "format = 1\n[[[": "2:3: this is not TOML",
        manifest("app", settings="librarys = []"): "3:1: there is no key `librarys` here; did you",
        manifest("app", settings='libraries = "z"'): "3:13: `libraries` is a list",
        manifest("app", settings='libraries = ["a\\u0000"]'): "3:14: this cannot hold a control",
        manifest("app", settings='c-files = ["a.txt"]'): "3:12: `a.txt` is not a .c",
        manifest("app", settings='c-files = ["a.c"]'): "3:12: cannot read `a.c`",
        manifest("app", settings='allow-unsafe = ["gone"]'): "3:17: no dependency is named `gone`",
        manifest("app", settings="dependencies = 1"): "3:16: `dependencies` is a table",
        manifest("app", 'a = "1.0"'): "5:1: `a` needs a table",
        manifest("app", "a = { }"): "5:1: `a` needs either `path` or `git`",
        manifest("app", 'a = { path = "a", git = "a" }'): "5:1: `a` needs either",
        manifest("app", 'a = { path = "a", ref = "v1" }'): "5:25: `ref` goes with `git`",
        manifest("app", 'a = { path = "" }'): "5:14: this cannot be empty",
        manifest("app", 'a = { path = "../a" }'): "5:1: there is no folder `../a`",
        manifest("app", 'a = { git = "--upload-pack=x" }'): "5:1: `--upload-pack=x` starts with",
        manifest("app", 'a-b = { path = "a" }'): "5:1: `a-b` cannot name a dependency",
        manifest("app", 'stdlib = { path = "a" }'): "5:1: `stdlib` cannot name a dependency",
        "#" * (2 << 20): "larger than 1 MB",
    }

    def test_each_mistake_is_located(self) -> None:
        for text, culprit in self.MISTAKES.items():
            with self.subTest(culprit):
                self.write("app/glen.toml", text)
                self.assertIn("glen.toml", self.assert_refused_unchanged("run", culprit=culprit))

    def test_every_spelling_is_read_alike(self) -> None:
        self.library("one", "func one() int { 1 }\n")
        self.write("app/main.glen", printing("one", value="one()"))
        for name, text in spellings(manifest("app", 'one  =  { path = "../one" }')).items():
            with self.subTest(name):
                self.write("app/glen.toml", text)
                if name == "CR":
                    self.assert_refused(self.in_app("check"), "not TOML")
                else:
                    self.in_app("check").expect_status(0)

    def test_damaged_text_never_crashes(self) -> None:
        generator = random.Random(1)
        whole = manifest("app", 'a = { path = "../a" }', "[dependencies.b]", "git = '''b'''",
                         settings='libraries = ["z", 1979-05-27T07:32:00Z, 0x1F, 1e3]').encode()
        for _ in range(150):
            text = bytearray(whole)
            for _ in range(generator.randint(1, 3)):
                at = generator.randrange(len(text))
                text[at:at + generator.randint(0, 2)] = generator.choice(
                    [b"", b"\xff", "é".encode(), *(bytes([byte]) for byte in b"[]{}\"'\\=.,#\n\0")])
            (self.app / "glen.toml").write_bytes(text)
            with self.subTest(bytes(text)):
                self.assert_refused(self.in_app("check"), "glen.toml:")

    def test_a_manifest_that_is_no_file_is_refused_without_waiting(self) -> None:
        (self.app / "glen.toml").unlink()
        run(["mkfifo", self.app / "glen.toml"]).expect_status(0)
        self.assert_refused(self.in_app("check"), "not a regular file")
