"""What a dependency may do."""
from command.dependency_fixture import DependencyTest, giving
from command.project_fixture import manifest, printing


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

    def test_its_file_is_no_more_trusted_when_it_is_named(self) -> None:
        self.library("app/vendor", "exported func main() { println(unsafe { 1 }); }\n")
        self.add("lib", "vendor")
        (self.app / "vendor/glen.toml").unlink()
        self.assertIn("unsafe.dependency",
                      self.in_app("run", "vendor/lib.glen").expect_status(1).stderr)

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
