"""`glen add`, `glen update`, the lock, and what a dependency may do."""
import os
import shutil
import tomllib
from pathlib import Path

from command.fixture import spellings
from command.project_fixture import ProjectTest, manifest, printing
from harness.process import map_on_all_cores, run

SAMPLES = Path(__file__).resolve().parent / "projects"


def giving(name: str, value: int | str, *imports: str) -> str:
    return "".join(f"import {package}.*;\n" for package in imports) + \
        f"func {name}() int {{ {value} }}\n"


class DependencyTest(ProjectTest):
    def add(self, *words: str) -> str:
        return self.in_app("add", *words).expect_status(0).stdout

    def pins(self) -> dict[str, str]:
        lock = tomllib.loads((self.app / "glen.lock").read_text())
        return {name: pin["commit"] for name, pin in lock["dependencies"].items()}

    def use(self, name: str) -> None:
        self.write("app/main.glen", printing(name, value=f"{name}()"))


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


class GitTest(DependencyTest):
    def test_a_pin_holds_until_it_is_updated(self) -> None:
        first = self.publish("lib", giving("lib", 1))
        self.assertIn(f"pinned `lib` at {first[:10]}", self.add("lib", self.url("lib")))
        second = self.publish("lib", giving("lib", 2))
        self.use("lib")
        self.assertEqual((self.output(), self.pins()), ("1", {"lib": first}))
        shutil.rmtree(self.app / ".glen")
        self.assertEqual((self.output(), self.pins()), ("1", {"lib": first}))
        self.assertEqual(self.in_app("update").expect_status(0).stdout,
                         f"moved `lib` from {first[:10]} to {second[:10]}\n")
        self.assertEqual((self.output(), self.pins()), ("2", {"lib": second}))
        self.assertEqual(self.in_app("update").stdout, "the pins are up to date\n")

    def test_once_fetched_a_build_needs_neither_git_nor_the_repository(self) -> None:
        self.publish("lib", giving("lib", 1))
        self.add("lib", self.url("lib"))
        self.use("lib")
        shutil.rmtree(self.folder / "lib")
        self.app = self.app.rename(self.folder / "moved")
        self.assertEqual(self.output(PATH=""), "1")
        self.assert_refused_unchanged("update", culprit="cannot fetch `lib`")
        self.assert_refused_unchanged("update", culprit="no `git`", PATH="")
        self.commit("moved")
        self.assertNotIn(".glen/", self.git("moved", "ls-files"))

    def test_dependencies_of_dependencies_are_pinned_once_and_moved_by_name(self) -> None:
        old = {"base": self.publish("base", giving("base", 1))}
        for name, spelling in (("left", "base"), ("right", "base/.git")):
            old[name] = self.publish(name, giving(name, "base()", "base"),
                                     self.from_git("base", spelling))
            self.add(name, self.url(name))
        self.assertEqual(self.pins(), old)
        new = self.publish("base", giving("base", 2))
        self.publish("left", giving("left", 0))
        self.in_app("update", "base").expect_status(0)
        self.assertEqual(self.pins(), {**old, "base": new})
        self.write("app/main.glen", printing("left", "right", value="left() + right()"))
        self.assertEqual(self.output(), "4")
        self.assert_refused_unchanged("update", "bass", culprit="no dependency is named `bass`")

    def test_a_ref_is_a_tag_a_branch_or_a_commit(self) -> None:
        first = self.publish("lib", giving("lib", 1))
        self.git("lib", "tag", "--annotate", "--message=one", "v1")
        self.git("lib", "branch", "old")
        last = self.publish("lib", giving("lib", 2))
        self.git("lib", "clone", "--quiet", "--bare", ".", "../bare")
        for name, ref in {"tag": "v1", "branch": "old", "id": first[:12]}.items():
            self.add(name, "../lib", ref)
        self.add("bare", "../bare")
        self.assertEqual(self.pins(), {"tag": first, "branch": first, "id": first, "bare": last})
        self.assert_refused_unchanged("add", "a", "../lib", "v9", culprit="or commit `v9`")

    def test_an_edited_manifest_is_followed(self) -> None:
        first = self.publish("lib", giving("lib", 1))
        self.publish("lib", giving("lib", 2))
        self.use("lib")
        self.write("app/glen.toml", manifest("app", self.from_git("lib")))
        self.assertEqual(self.output(), "2")
        self.write("app/glen.toml", manifest("app", f'lib = {{ git = "../lib", ref = "{first}" }}'))
        self.assertEqual((self.output(), self.pins()), ("1", {"lib": first}))
        self.write("app/glen.toml", manifest("app"))
        self.assertIn("`lib` is no longer pinned", self.in_app("update").stdout)
        self.assertEqual(self.pins(), {})

    def test_two_commits_of_one_name_are_refused(self) -> None:
        self.publish("base", giving("base", 1))
        self.git("base", "tag", "v1")
        self.publish("base", giving("base", 2))
        self.publish("lib", "", f'base = {{ git = "{self.url("base")}", ref = "v1" }}')
        self.add("base", self.url("base"))
        message = self.assert_refused_unchanged("add", "lib", self.url("lib"),
                                                culprit="only one `base`")
        self.assertRegex(message, "`app` needs `file:.*base` and `lib` needs `file:.*` at `v1`")

    def test_no_pin_moves_to_what_a_build_would_refuse(self) -> None:
        self.publish("lib", giving("lib", 1))
        self.add("lib", self.url("lib"))
        self.library("lib", "", settings='libraries = ["m"]')
        self.commit("lib")
        self.assert_refused_unchanged("update", culprit="not allowed to use C")
        self.write("app/glen.toml",
                   manifest("app", self.from_git("lib"), settings='allow-unsafe = ["lib", "old"]'))
        self.assert_refused_unchanged("update", culprit="no dependency is named `old`")

    def test_a_new_ref_keeps_the_comment_on_its_pin(self) -> None:
        self.publish("lib", giving("lib", 1))
        self.git("lib", "tag", "v1")
        self.add("lib", self.url("lib"), "main")
        lock, settings = self.app / "glen.lock", self.app / "glen.toml"
        annotated = lock.read_text().replace(" }\n", " } # audited\n")
        lock.write_text(annotated)
        settings.write_text(settings.read_text().replace('"main"', '"v1"'))
        self.in_app("check").expect_status(0)
        self.assertEqual(lock.read_text(), annotated.replace('"main"', '"v1"'))

    def test_a_pin_serves_only_what_it_was_made_for(self) -> None:
        first = self.publish("lib", giving("lib", 1))
        self.add("lib", self.url("lib"))
        second = self.publish("lib", giving("lib", 2))
        self.write("app/glen.toml", manifest("app"))
        self.add("lib", self.url("lib"))
        self.assertEqual(self.pins(), {"lib": second})

        self.write("app/glen.toml", manifest("app"))
        self.add("lib", self.url("lib"), second)
        lock = self.app / "glen.lock"
        lock.write_text(lock.read_text().replace(f'commit = "{second}', f'commit = "{first}'))
        self.use("lib")
        self.assertEqual(self.output(), "2")

    def test_a_pin_holds_however_its_folder_is_spelled(self) -> None:
        self.publish("lib", giving("lib", 1))
        (self.folder / "link").symlink_to("lib")
        self.add("lib", self.url("lib"))
        self.publish("lib", giving("lib", 2))
        self.use("lib")
        for spelling in ("./../lib/.git", "../link", self.url("link"), str(self.folder / "lib")):
            with self.subTest(spelling):
                self.write("app/glen.toml", manifest("app", f'lib = {{ git = "{spelling}" }}'))
                self.assertEqual(self.output(), "1")

    def test_a_pin_holds_when_the_project_moves_away_from_a_fixed_folder(self) -> None:
        self.publish("base", giving("base", 1))
        self.add("lib", str(self.library("lib", giving("lib", "base()", "base"),
                                         'base = { git = "../base" }')))
        self.publish("base", giving("base", 2))
        self.use("lib")
        (self.folder / "deeper").mkdir()
        self.app = self.app.rename(self.folder / "deeper/app")
        self.assertEqual(self.output(), "1")

    def test_a_pin_holds_when_a_link_follows_its_repository(self) -> None:
        self.publish("base", giving("base", 1))
        (self.folder / "link").symlink_to("base")
        self.library("lib", giving("lib", "base()", "base"), 'base = { git = "../link" }')
        self.add("lib", "../lib")
        self.publish("base", giving("base", 2))
        (self.folder / "link").unlink()
        (self.folder / "link").symlink_to((self.folder / "base").rename(self.folder / "moved"))
        self.use("lib")
        self.assertEqual(self.output(), "1")

    def test_one_commit_under_two_names_has_one_set_of_types(self) -> None:
        self.publish("base", "struct Point { x int; }\n")
        self.publish("lib", "import same.*;\nfunc lib(point Point) int { point.x }\n",
                     self.from_git("same", "base"))
        self.add("base", self.url("base"))
        self.add("lib", self.url("lib"))
        self.write("app/main.glen", printing("base", "lib", value="lib(Point(3))"))
        self.assertEqual(self.output(), "3")

    def test_a_folder_named_with_dot_git_is_another_repository(self) -> None:
        self.publish("lib", giving("lib", 1))
        self.publish("lib.git", giving("lib", 2))
        self.add("lib", self.url("lib"))
        shutil.rmtree(self.folder / "lib")
        self.write("app/glen.toml", manifest("app", self.from_git("lib", "lib.git")))
        self.use("lib")
        self.assertEqual(self.output(), "2")

    def test_it_fetches_from_inside_a_hook_that_receives(self) -> None:
        self.publish("lib", giving("lib", 1))
        self.in_app("add", "lib", self.url("lib"),
                    GIT_QUARANTINE_PATH=str(self.folder)).expect_status(0)

    def test_a_cycle_is_refused(self) -> None:
        self.publish("a", "", self.from_git("b"))
        self.publish("b", "", self.from_git("a"))
        self.assert_refused_unchanged("add", "a", self.url("a"), culprit="cycle")

    def test_a_failed_fetch_at_any_depth_changes_nothing(self) -> None:
        self.publish("fine", "")
        self.add("fine", self.url("fine"))
        self.publish("lib", "", self.from_git("absent"))
        self.git(".", "init", "--quiet", "unborn")
        for name, culprit in {"absent": "glen: cannot fetch `a`", "unborn": "`HEAD`",
                              "lib": "glen.toml:5:1: cannot fetch `absent`"}.items():
            with self.subTest(name):
                self.assert_refused_unchanged("add", "a", self.url(name), culprit=culprit)

    def test_a_pinned_commit_that_is_gone_is_not_replaced_in_silence(self) -> None:
        self.publish("lib", giving("lib", 1))
        self.git("lib", "branch", "a" * 64)
        self.write("app/glen.toml", manifest("app", self.from_git("lib")))
        self.write("app/.glen/fetching/repository/left-by-an-interrupted-fetch", "")
        for commit in ("b" * 40, "a" * 64):
            self.write("app/glen.lock", "format = 1\n[dependencies.lib]\n"
                       f'git = "{self.url("lib")}"\ncommit = "{commit}"\n')
            self.assert_refused_unchanged("check", culprit="`glen update lib` pins another")
        self.in_app("update", "lib").expect_status(0)
        self.in_app("check").expect_status(0)

    def test_a_damaged_lock_is_located_and_kept(self) -> None:
        self.write("app/glen.toml", manifest("app", self.from_git("lib")))
        for text, culprit in {
                "<<<<<<< ours": "glen.lock:1:1: this is not TOML",
                "format = 2": "glen.lock:1:10: format 2 needs a newer Glen",
                'format = 1\ndependencies.lib = { git = "a", commit = ".." }': "full id"}.items():
            for command in ("check", "update"):
                with self.subTest(text=text, command=command):
                    self.write("app/glen.lock", text)
                    self.assert_refused_unchanged(command, culprit=culprit)

    def test_commands_at_the_same_time_lose_nothing(self) -> None:
        commit = self.publish("lib", "")
        names = [f"lib{number}" for number in range(4)]
        map_on_all_cores(lambda name: self.add(name, self.url("lib")), names)
        self.assertEqual(self.pins(), dict.fromkeys(names, commit))
        self.assertEqual((self.app / "glen.toml").read_text().count("git ="), len(names))

    def test_the_files_of_format_1_still_open(self) -> None:
        self.library("near", "extern func abs(n int) int;\n" + giving("near", "abs(-1)"))
        for name in ("far", "tagged"):
            self.write(f"{name}.git/lib.glen", giving(name, 10))
            self.commit(f"{name}.git")
            self.write(f"{name}.git/lib.glen", giving(name, 0))
            self.commit(f"{name}.git")
        shutil.copytree(SAMPLES / "format_1", self.app, dirs_exist_ok=True)
        self.write("app/twice.c", "int twice(int n) { return 2 * n; }\n")
        self.write("app/main.glen", printing("near", "far", "tagged",
                                             value="twice(near() + far() + tagged())")
                   + "extern func twice(n int) int;\n")
        before = self.stored()
        self.assertEqual((self.output(), self.stored()), ("42", before))


class LayoutTest(DependencyTest):
    HEAD = '# Größe 😀\nformat = 1  # stays\nname = "app"\n'
    NEW = 'new = { path = "../lib" }'
    # The text in «» is inserted, and the value is appended. `@` is the new entry.
    LAYOUTS = {
        "": "\n[dependencies]\n@\n",
        "[dependencies] # none yet\n«@\n»\n# the end\n": "",
        "[dependencies]\n  old   = {path='../lib'} # why\n«@\n»\n# the end\n": "",
        "[dependencies.old]\npath = '../lib'\n": "\n[dependencies]\n@\n",
        "[dependencies]\n«@\n»[dependencies.old]\npath = '../lib'\n": "",
        "dependencies.old.path = '../lib'\n«dependencies.@\n»libraries = []\n": "",
        "dependencies = {« @,» old = { path = '../lib' } } # inline\n": "",
        "dependencies = {« @ »}\n": "",
    }

    def test_adding_changes_nothing_else(self) -> None:
        self.library("lib", "")
        for layout, appended in self.LAYOUTS.items():
            start, _, rest = layout.partition("«")
            inserted, _, end = rest.partition("»")
            before = spellings(self.HEAD + start + end)
            edited = self.HEAD + start + inserted + end + appended
            after = spellings(edited.replace("@", self.NEW))
            for name in ("plain", "byte-order mark", "CRLF", "tabs"):
                with self.subTest(layout=layout, spelling=name):
                    self.write("app/glen.toml", before[name])
                    self.add("new", "../lib")
                    self.assertEqual(self.stored()["glen.toml"].decode(), after[name])

    def test_a_last_line_with_no_end_gets_one(self) -> None:
        self.library("lib", "")
        self.write("app/glen.toml", f"{self.HEAD}[dependencies] # none")
        self.add("new", "../lib")
        self.assertEqual(self.stored()["glen.toml"].decode(),
                         f"{self.HEAD}[dependencies] # none\n{self.NEW}\n")

    def test_updating_changes_only_the_commit(self) -> None:
        first = self.publish("lib", giving("lib", 1))
        self.write("app/glen.toml", manifest("app", '"größe" = { git = "../lib" }'))
        second = self.publish("lib", giving("lib", 2))
        for entry in ('[dependencies]\r\n"größe" = {git="../lib",  commit="@"} # reviewed\r\n',
                      '[dependencies."größe"]\n# reviewed\ncommit = "@"\ngit = \'../lib\'\n'):
            with self.subTest(entry):
                self.write("app/glen.lock", f"\ufeffformat = 1\n{entry.replace('@', first)}")
                self.in_app("update").expect_status(0)
                self.assertEqual(self.stored()["glen.lock"].decode(),
                                 f"\ufeffformat = 1\n{entry.replace('@', second)}")

    def test_a_failed_write_of_the_manifest_takes_the_lock_back(self) -> None:
        self.publish("lib", "")
        self.add("first", self.url("lib"))
        path = self.app / "glen.toml"
        path.write_text(f"# {'long ' * 20_000}\n{path.read_text()}")
        before = self.stored()
        outcome = run(["prlimit", "--fsize=50000", self.compiler.binary, "add", "second",
                       self.url("lib")], folder=self.app)
        self.assert_refused(outcome, "cannot write `glen.toml`")
        self.assertEqual(self.stored(), before)


class TrustTest(DependencyTest):
    UNSAFE = {
        "func lib() int { unsafe { 1 } }": "1:18",
        "func lib() int { f = () => { unsafe { 1 } }; f() }": "1:30",
        "const N = unsafe { 1 }; func lib() int { N }": "1:11",
        "unsafe func unused() { } func lib() int { 1 }": "1:1",
        "interface I { unsafe func f(virtual self &I); } func lib() int { 1 }": "1:15",
        "extern func abs(n int) int; func lib() int { abs(-1) }": "1:1",
        "exported func lib() int { 1 }": "1:1",
    }

    def allow(self, *names: str) -> None:
        self.write("app/glen.toml", manifest("app", 'lib = { path = "../lib" }',
                                             settings=f"allow-unsafe = {list(names)}"))

    def test_unsafe_code_needs_the_top_manifest_s_word(self) -> None:
        self.use("lib")
        for source, place in self.UNSAFE.items():
            with self.subTest(source):
                self.library("lib", source)
                self.allow()
                report = self.in_app("check").expect_status(1).stderr
                self.assertIn("error[unsafe.dependency]", report)
                self.assertIn(f"../lib/lib.glen:{place}:", report)
                self.allow("lib")
                self.in_app("check").expect_status(0)

    def test_it_covers_a_dependency_s_packages_and_is_not_passed_on(self) -> None:
        self.use("lib")
        self.library("deep", giving("deep", "inner()", "raw"))
        self.write("deep/raw/a.glen", giving("inner", "unsafe { 1 }"))
        self.library("lib", giving("lib", "deep()", "deep"), 'deep = { path = "../deep" }',
                     settings='allow-unsafe = ["deep"]')
        self.allow("lib")
        self.assertIn("the dependency `deep` is not allowed", self.in_app("check").stderr)
        self.allow("deep")
        self.assertEqual(self.output(), "1")

    def test_c_needs_it_too(self) -> None:
        self.use("lib")
        self.write("lib/one.c", "int one(void) { return 1; }\n")
        for setting in ('libraries = ["z"]', 'library-folders = ["."]', 'c-files = ["one.c"]'):
            with self.subTest(setting):
                self.library("lib", "extern func one() int;" + giving("lib", "one()"),
                             settings=setting)
                self.allow()
                self.assert_refused(self.in_app("run"), "`lib` is not allowed to use C")
        self.allow("lib")
        self.assertEqual(self.output(), "1")

    def test_a_url_is_only_ever_a_url(self) -> None:
        mark = self.folder / "ran"
        for url in (f"ext::touch {mark}", f"file:///absent;touch {mark}",
                    f"file:///absent$(touch {mark})"):
            with self.subTest(url):
                self.assert_refused_unchanged("add", "a", url, culprit="cannot fetch")
        self.assertFalse(mark.exists())

    def test_fetching_runs_no_hook_or_filter_and_ignores_the_repository_around(self) -> None:
        mark = self.folder / "ran"
        self.write("lib/.gitattributes", "* filter=spy eol=crlf\n")
        commit = self.publish("lib", giving("lib", 1))
        for hook in ("post-checkout", "post-index-change", "reference-transaction"):
            self.write(f"hooks/{hook}", f"#!/bin/sh\ntouch {mark}\n").chmod(0o755)
        settings = self.write("gitconfig", f"[core]\nhooksPath = {self.folder}/hooks\n"
                              f'[filter "spy"]\nsmudge = touch {mark}\n')
        self.in_app("add", "lib", self.url("lib"), GIT_CONFIG_GLOBAL=str(settings),
                    GIT_INDEX_FILE=str(mark)).expect_status(0)
        self.assertFalse(mark.exists())
        fetched = self.app / f".glen/dependencies/lib-{commit}/lib.glen"
        self.assertEqual(fetched.read_bytes().decode(), giving("lib", 1))

    def test_what_is_fetched_stays_inside_its_repository(self) -> None:
        self.library("lib/inner", giving("inner", 1))
        (self.folder / "lib/alias").symlink_to("inner")
        self.publish("lib", giving("lib", "inner()", "inner"), 'inner = { path = "alias" }')
        self.add("lib", self.url("lib"))
        self.use("lib")
        self.assertEqual(self.output(), "1")
        for line in (f'a = {{ path = "{self.folder}/lib/inner" }}', 'a = { path = "../../.." }',
                     'a = { git = "../lib" }'):
            with self.subTest(line):
                self.publish("lib", "", line)
                self.assert_refused_unchanged("update", culprit="outside its repository")
        (self.folder / "lib/taken.glen").symlink_to(self.app / "main.glen")
        self.publish("lib", "")
        self.assert_refused_unchanged("update", culprit="leads out of the repository: `taken.glen`")

    def test_a_link_that_leads_nowhere_cannot_lead_out_later(self) -> None:
        self.library("lib", giving("lib", 1))
        (self.folder / "lib/later").symlink_to(self.folder / "private")
        self.commit("lib")
        self.add("lib", self.url("lib"))
        self.write("private/secret.glen", giving("secret", 99))
        self.write("app/main.glen", printing("lib.later", value="secret()"))
        self.assertIn("lib.later", self.in_app("check").expect_status(1).stderr)

    def test_a_folder_that_it_links_to_gains_no_trust_from_the_project_s_import(self) -> None:
        self.write("outside/a.glen", "func risky() int { unsafe { 1 } }\n")
        folder = self.library("app/vendor/lib", giving("lib", "risky()", "inner"))
        (folder / "inner").symlink_to(self.folder / "outside")
        self.add("lib", "vendor/lib")
        for imports in (["vendor.lib.inner"], ["vendor.lib.inner", "lib"]):
            self.write("app/main.glen", printing(*imports, value="risky()"))
            self.assertIn("unsafe.dependency", self.in_app("run").expect_status(1).stderr)

    def test_its_link_into_the_project_s_folder_gains_no_trust(self) -> None:
        self.write("app/vendor/other/a.glen", "func risky() int { unsafe { 1 } }\n")
        folder = self.library("app/vendor/lib", giving("lib", "risky()", "inner"))
        (folder / "inner").symlink_to("../other")
        self.add("lib", "vendor/lib")
        self.use("lib")
        self.assertIn("unsafe.dependency", self.in_app("run").expect_status(1).stderr)

    def test_a_dependency_s_dependency_gains_no_trust_by_its_path(self) -> None:
        self.library("app/vendor/lib", "", 'deep = { path = "deep" }')
        self.library("app/vendor/lib/deep", "func deep() int { unsafe { 1 } }\n")
        self.write("app/glen.toml", manifest("app", 'lib = { path = "vendor/lib" }',
                                             settings='allow-unsafe = ["lib"]'))
        self.write("app/main.glen", printing("vendor.lib.deep", value="deep()"))
        self.assertIn("unsafe.dependency", self.in_app("run").expect_status(1).stderr)

    def test_one_folder_under_two_names_is_linked_once(self) -> None:
        self.library("lib", giving("lib", 1), settings='c-files = ["a.c"]')
        self.write("lib/a.c", "int four(void) { return 4; }\n")
        self.write("app/glen.toml",
                   manifest("app", 'lib = { path = "../lib" }', 'same = { path = "../lib" }',
                            settings='allow-unsafe = ["lib", "same"]'))
        self.use("lib")
        self.assertEqual(self.output(), "1")

    def test_a_fetch_follows_no_link_in_place_of_its_folder(self) -> None:
        self.publish("lib", giving("lib", 1))
        kept = self.write("mine/fetching/notes.txt", "mine")
        (self.app / ".glen").symlink_to(self.folder / "mine")
        self.assert_refused(self.in_app("add", "lib", self.url("lib")), "symbolic link")
        self.assertTrue(kept.exists())

    def test_a_dependency_inside_the_project_is_no_more_trusted_by_another_name(self) -> None:
        self.library("app/vendor/lib", "func lib() int { unsafe { 1 } }\n")
        self.write("app/glen.toml", manifest("app", 'lib = { path = "vendor/lib" }'))
        self.write("app/main.glen", printing("vendor.lib", value="lib()"))
        self.assertIn("unsafe.dependency", self.in_app("check").expect_status(1).stderr)

    def test_a_mistake_that_shows_after_a_fetch_leaves_the_lock(self) -> None:
        self.publish("lib", giving("lib", 1))
        self.write("app/glen.toml",
                   manifest("app", self.from_git("lib"), settings='allow-unsafe = ["typo"]'))
        self.assert_refused_unchanged("build", culprit="typo")


class OriginTest(DependencyTest):
    def test_folders_that_differ_by_dot_git_are_two_repositories(self) -> None:
        self.use("lib")
        for folder, value in (("lib", 1), ("lib.git", 2)):
            self.publish(folder, giving("lib", value))
            self.write("app/glen.toml", manifest("app", f'lib = {{ git = "../{folder}" }}'))
            self.assertEqual(self.output(), str(value))

    def test_one_relative_path_from_two_folders_is_two_repositories(self) -> None:
        self.use("lib")
        for side, value in (("one", 1), ("two", 2)):
            self.publish(f"{side}/inner", giving("inner", value))
            self.library(f"{side}/lib", giving("lib", "inner()", "inner"),
                         'inner = { git = "../inner" }')
            self.write("app/glen.toml", manifest("app", f'lib = {{ path = "../{side}/lib" }}'))
            self.assertEqual(self.output(), str(value))

    def test_words_after_two_dashes_are_operands(self) -> None:
        commit = self.publish("lib", giving("lib", 1))
        self.add("lib", "../lib", "--", "main")
        self.assertEqual(self.pins(), {"lib": commit})
