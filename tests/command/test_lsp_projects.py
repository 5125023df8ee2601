"""The server in a project."""
import shutil
from pathlib import Path
from urllib.parse import urlparse

from command.editor import ErrorCode
from command.editor_fixture import EditorTest
from command.project_fixture import ProjectTest, printing


class ServerInProjectTest(ProjectTest, EditorTest):
    def setUp(self) -> None:
        super().setUp()
        self.publish("base", "func base() int { 1 }\n")
        self.publish("lib", "import base.*;\nfunc lib() int { base() }\n", self.from_git("base"))
        self.in_app("add", "lib", self.url("lib")).expect_status(0)
        self.write("app/main.glen", printing("lib", value="lib()"))

    def test_it_follows_names_into_dependencies_and_will_not_rename_them(self) -> None:
        main = self.open("app/main.glen")
        self.assertEqual(main.errors(), [])
        found = Path(urlparse(main.ask("definition", "$lib()")["uri"]).path)
        fetched = self.open(str(found))
        self.assertEqual(fetched.errors(), [])
        self.assertRegex(fetched.ask("definition", "$base()")["uri"], r"/base-\w{40}/lib\.glen")
        with self.assert_error(ErrorCode.REQUEST_FAILED, "in a dependency"):
            main.ask("rename", "$lib()", newName="other")

    def test_a_package_that_nothing_imports_is_checked_and_renamed_in(self) -> None:
        self.write("app/text/a.glen", "func word() int { 1 }\n")
        user = self.write("app/deep/er/a.glen", "import lib.*;\nimport text.*;\n"
                          "func sum() int { lib() + word() }\n")
        self.assertEqual(self.open("app/deep/er/a.glen").errors(), [])
        changes = self.open("app/text/a.glen").ask("rename", "$word", newName="term")["changes"]
        self.assertIn(user.as_uri(), changes)
        unsaved = self.open("app/new/a.glen", "import lib.*;\nfunc f() str { lib() }\n")
        self.assertEqual(unsaved.error_codes(), ["type.mismatch"])

    def test_it_never_fetches_and_recovers_when_a_command_has(self) -> None:
        shutil.rmtree(self.app / ".glen")
        main = self.open("app/main.glen")
        [error] = main.errors()
        self.assertIn("`lib` has not been fetched", error["message"])
        self.assertFalse((self.app / ".glen").exists())
        self.in_app("check").expect_status(0)
        self.editor.notify("workspace/didChangeWatchedFiles", {"changes": []})
        self.editor.wait_until_shown(main.uri, lambda report: not report["diagnostics"])

    def test_a_mistake_in_the_manifest_is_shown(self) -> None:
        self.write("app/glen.toml", "format = 1\nnmae = 'app'\n")
        [error] = self.open("app/main.glen").errors()
        self.assertIn("glen.toml:2:1: there is no key `nmae`", error["message"])

    def test_completion_knows_its_dependencies(self) -> None:
        main = self.open("app/main.glen", "import \nexported func main() { li }\n")
        self.assertEqual([item["label"] for item in main.ask("completion", "import $")["items"]],
                         ["app", "lib", "stdlib"])
        main.replace("import \n", "")
        items = {item["label"]: item for item in main.ask("completion", "li$ }")["items"]}
        self.assertEqual(items["lib"]["detail"], "import lib.*;")
        self.assertNotIn("base", items)
