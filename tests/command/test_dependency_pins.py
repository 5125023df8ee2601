"""Dependencies from git: their origins, `glen update` and the lock."""
import shutil
from pathlib import Path

from command.dependency_fixture import DependencyTest, giving
from command.fixture import spellings
from command.project_fixture import manifest, printing
from harness.process import map_on_all_cores, run

SAMPLES = Path(__file__).resolve().parent / "projects"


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
        self.add("lib", self.url("lib"), second.upper())
        lock = self.app / "glen.lock"
        lock.write_text(lock.read_text().replace(f'commit = "{second}', f'commit = "{first}'))
        self.assertIn("moved `lib`", self.in_app("check").expect_status(0).stderr)
        self.use("lib")
        self.assertEqual(self.output(), "2")

    def test_a_pin_holds_however_its_folder_is_spelled(self) -> None:
        self.publish("lib", giving("lib", 1))
        (self.folder / "link").symlink_to("lib")
        self.add("lib", self.url("lib"))
        self.publish("lib", giving("lib", 2))
        self.use("lib")
        for spelling in ("./../lib/.git", "../link", self.url("link"), str(self.folder / "lib"),
                         f"file://localhost{self.folder}/lib"):
            with self.subTest(spelling):
                self.write("app/glen.toml", manifest("app", f'lib = {{ git = "{spelling}" }}'))
                self.assertEqual(self.output(), "1")
                self.assertIn(f'"{spelling}"', (self.app / "glen.lock").read_text())

    def test_a_pin_holds_when_the_project_moves_away_from_a_fixed_folder(self) -> None:
        self.publish("base", giving("base", 1))
        folder = self.library("lib", giving("lib", "base()", "base"), 'base = { git = "../base" }')
        (self.app / "vendor").symlink_to(folder)
        self.write("app/glen.toml", manifest("app", 'lib = { path = "vendor" }'))
        self.in_app("update").expect_status(0)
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
        self.assertIn("moved `lib`", self.in_app("check").expect_status(0).stderr)
        self.use("lib")
        self.assertEqual(self.output(), "2")

    def test_it_fetches_from_inside_a_hook_that_receives(self) -> None:
        self.publish("lib", giving("lib", 1))
        self.in_app("add", "lib", self.url("lib"),
                    GIT_QUARANTINE_PATH=str(self.folder)).expect_status(0)

    def test_a_lock_that_links_to_nothing_is_not_replaced(self) -> None:
        self.publish("lib", giving("lib", 1))
        (self.app / "glen.lock").symlink_to("absent")
        self.assert_refused(self.in_app("add", "lib", self.url("lib")), "glen.lock")
        self.assertTrue((self.app / "glen.lock").is_symlink())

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
