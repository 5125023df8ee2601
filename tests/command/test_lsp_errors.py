"""The errors that the server shows, and the programs in which it looks for them."""
import shutil
from pathlib import Path

from command.editor import Document, Editor
from command.editor_fixture import FLEET, EditorTest
from command.fixture import HELLO, UNKNOWN_NAME
from harness.layout import PROJECT

LIBRARY = PROJECT / "stdlib"
GREET = 'func greet() str { "hello" }\n'
GREETER = "exported func main() { println(greet()); }\n"


class ErrorTest(EditorTest):
    def test_each_stage_reports_and_a_mended_error_goes(self) -> None:
        document = self.open("main.glen", FLEET)
        for good, bad, code, marked in [
                ("leader.repair(5);", "leader.repair(5) ;;)", "syntax.expected", ")"),
                ("LIMIT);", "LIMITS);", "name.unknown", "LIMITS"),
                ("return best;", 'return "the best";', "type.mismatch", '"the best"'),
                ("leader = ", "old = fleet; leader = ", "move.used_after_move", "fleet"),
                ("return best;", "set best.hp = 0; return best;", "region.frozen", "set"),
                ("const ", "func at() ref int { n = 1; ref n }\nconst ", "escape.return", "n"),
                ("exported func main() {", "func grow<T>() { grow<(T, int)>(); }\n"
                 "exported func main() { grow<int>();", "limit.instantiation", "grow")]:
            with self.subTest(code):
                document.replace(good, bad)
                found = [(error["code"], document.text_in(error["range"]))
                         for error in document.errors()]
                document.replace(bad, good)
                self.assertEqual(found, [(code, marked)])
                self.assertEqual(document.errors(), [])

    def test_notes_and_help(self) -> None:
        document = self.open("main.glen", "func f() {\n  count = 1;\n  count = 2;\n}\n")
        [error] = document.errors()
        self.assertEqual(error["message"],
                         "`count` is already declared\nhelp: to change it, write `set count = ..`")
        self.assertEqual((error["severity"], error["source"]), (1, "glen"))
        self.assertEqual(error["relatedInformation"], [{
            "message": "its declaration is here",
            "location": {"uri": document.uri, "range": {"start": document.position("$count = 1"),
                                                        "end": document.position("count$ = 1")}}}])

    def test_a_syntax_error_does_not_hide_other_functions(self) -> None:
        document = self.open("main.glen", "func f() { 1 + }\n" + UNKNOWN_NAME)
        self.assertEqual(document.error_codes(), ["syntax.expected", "name.unknown"])

    def test_positions_in_files_as_people_save_them(self) -> None:
        text = 'func a() str { größe = "😀é"; größe + ünknown }\nfunc b() { "😀😀" + other; }\n'
        for name, saved in [("plain", text), ("bom", "\ufeff" + text),
                            ("crlf", text.replace("\n", "\r\n")), ("cr", text.replace("\n", "\r"))]:
            with self.subTest(name):
                path = self.write(f"{name} 100% ü#/a b.glen", "")
                document = Document(self.editor, path, saved)
                self.assertEqual([document.text_in(error["range"]) for error in document.errors()],
                                 ["ünknown", "other"])
                document.replace("ünknown", '"😀"')
                document.replace("other", "1")
                self.assertEqual(document.errors(), [])

    def test_a_change_with_no_range_replaces_all(self) -> None:
        document = self.open("main.glen", HELLO)
        document.version += 1
        self.editor.notify("textDocument/didChange", {
            "textDocument": {"uri": document.uri, "version": document.version},
            "contentChanges": [{"text": UNKNOWN_NAME}]})
        self.assertEqual(document.error_codes(), ["name.unknown"])

    def test_texts_that_are_not_source_files(self) -> None:
        self.write("main.glen", HELLO)
        for uri in ("untitled:Untitled-1", self.write("script", HELLO).as_uri()):
            self.assertEqual(Document(self.editor, uri, UNKNOWN_NAME).error_codes(),
                             ["name.unknown"])

    def test_closing_clears_the_errors(self) -> None:
        document = self.open("main.glen", UNKNOWN_NAME)
        self.assertEqual(document.error_codes(), ["name.unknown"])
        document.close()
        self.editor.wait_until_shown(document.uri, lambda report: not report["diagnostics"])


class ProgramTest(EditorTest):
    def wait_for_codes(self, path: Path, codes: list[str]) -> None:
        self.editor.wait_until_shown(
            path.as_uri(), lambda report: [each["code"] for each in report["diagnostics"]] == codes)

    def test_an_unsaved_change_reaches_a_file_that_is_not_open(self) -> None:
        main = self.write("main.glen", GREETER)
        self.write("greet.glen", GREET)
        document = self.open("greet.glen")
        self.assertEqual(document.errors(), [])
        document.replace("greet", "meet")
        self.wait_for_codes(main, ["name.unknown"])
        document.close()
        self.assertEqual(self.open("main.glen").errors(), [])

    def test_a_new_file_joins_its_folder(self) -> None:
        main = self.write("main.glen", GREETER)
        self.assertEqual(self.open("main.glen").error_codes(), ["name.unknown"])
        self.open("greet.glen", GREET)
        self.wait_for_codes(main, [])

    def test_a_change_on_the_disk(self) -> None:
        main = self.write("main.glen", GREETER)
        self.assertEqual(self.open("main.glen").error_codes(), ["name.unknown"])
        changes = [{"uri": self.write("greet.glen", GREET).as_uri(), "type": 1}]
        self.editor.notify("workspace/didChangeWatchedFiles", {"changes": changes})
        self.wait_for_codes(main, [])

    def test_files_with_a_main_each_are_separate_programs(self) -> None:
        self.write("one.glen", GREET + GREETER)
        self.write("two.glen", GREETER)
        self.assertEqual(self.open("one.glen").errors(), [])
        self.assertEqual(self.open("two.glen").error_codes(), ["name.unknown"])

    def test_typing_a_second_main_parts_a_folder(self) -> None:
        self.write("one.glen", HELLO)
        document = self.open("two.glen", GREET)
        self.assertEqual(document.errors(), [])
        document.replace("}\n", "}\n" + GREETER)
        self.assertEqual(document.errors(), [])

    def test_a_package_is_checked_with_the_program_that_imports_it(self) -> None:
        main = self.write("main.glen", "import util.text.*;\n" + GREETER)
        self.write("words/words.glen", 'const WORD = "hello";')
        self.write("util/text/greet.glen", "import words.*;\nfunc greet() str { WORD }")
        document = self.open("util/text/greet.glen")
        self.assertEqual(document.errors(), [])
        document.replace("greet", "meet")
        self.wait_for_codes(main, ["name.unknown"])

    def test_a_package_that_nothing_imports_finds_its_siblings(self) -> None:
        self.write("words/words.glen", 'const WORD = "hello";')
        document = self.open("util/text/greet.glen", "import words.*;\nfunc f() int { WORD }")
        self.assertEqual(document.error_codes(), ["type.mismatch"])

    def test_a_module_on_the_command_line(self) -> None:
        self.write("far/away/greet.glen", GREET)
        with Editor(self.compiler, f"--module=words={self.folder}/far/away") as editor:
            editor.initialize()
            document = Document(editor, self.folder / "app/main.glen", "import words.*;" + GREETER)
            self.assertEqual(document.errors(), [])

    def test_a_file_of_the_standard_library(self) -> None:
        path = LIBRARY / "random/random.glen"
        document = Document(self.editor, path, path.read_text() + "// END")
        self.assertEqual(document.errors(), [])
        document.replace("// END", "func unreached() int { true }")
        self.assertEqual(document.error_codes(), ["type.mismatch"])

    def test_another_copy_of_the_standard_library(self) -> None:
        shutil.copytree(LIBRARY, self.folder / "stdlib")
        for name in ("prelude.glen", "core/builtins.glen"):
            self.assertEqual(self.open(f"stdlib/{name}").errors(), [])

    def test_the_server_outlives_a_fatal_error_in_the_compiler(self) -> None:
        shutil.copytree(LIBRARY, self.folder / "stdlib")
        document = self.open("stdlib/collections/list/list.glen")
        document.replace("struct List<", "struct Lost<")
        self.assertIn("has crashed", document.errors()[0]["message"])
        document.replace("struct Lost<", "struct List<")
        self.assertEqual(document.errors(), [])

    def test_a_neighbour_that_cannot_be_read(self) -> None:
        (self.folder / "gone.glen").symlink_to("nowhere")
        [error] = self.open("main.glen", HELLO).errors()
        self.assertRegex(error["message"], "cannot read `.*gone.glen`")

    def test_a_warning_is_shown_as_one(self) -> None:
        [warning] = self.open("main.glen", "func f() { spare = 1; }").diagnostics()
        self.assertEqual((warning["code"], warning["severity"]), ("unused.local", 2))
