"""A file is one file, by whatever symbolic links it is reached."""
from command.editor import Document, Editor, ErrorCode, apply_edits
from command.editor_fixture import EditorTest

PACKAGE = "func one() int { 1 }\n"
MAIN = "import shared.*;\nexported func main() { println(one()); }\n"


class LinkTest(EditorTest):
    def setUp(self) -> None:
        super().setUp()
        self.package = self.write("libs/shared/one.glen", PACKAGE)
        self.mains = [self.write(f"{name}/main.glen", MAIN) for name in ("libs", "libs/a", "b")]
        for main in self.mains[1:]:
            (main.parent / "shared").symlink_to(self.package.parent)

    def test_a_rename_uses_the_unsaved_text_by_either_path(self) -> None:
        main = self.open("libs/a/main.glen")
        for path in ("libs/shared/one.glen", "libs/a/shared/one.glen"):
            with self.subTest(path):
                package = self.open(path, f"// Two more\n// lines.\n{PACKAGE}")
                changes = main.ask("rename", "$one", newName="unit")["changes"]
                self.assertCountEqual(changes, [package.uri, main.uri, self.mains[0].as_uri()])
                self.assertEqual(apply_edits(package.text, changes[package.uri]),
                                 package.text.replace("one", "unit"))
                package.close()

    def test_a_rename_finds_every_importer_in_the_client_s_folders(self) -> None:
        with Editor(self.compiler) as editor:
            editor.initialize(rootUri=self.folder.as_uri())
            changes = Document(editor, self.package, PACKAGE).ask("rename", "$one", newName="unit")
        self.assertCountEqual(changes["changes"],
                              [path.as_uri() for path in (self.package, *self.mains)])

    def test_an_edit_by_one_path_reaches_a_program_that_uses_the_other(self) -> None:
        main = self.open("b/main.glen")
        self.assertEqual(main.errors(), [])
        self.open("libs/shared/one.glen").replace("one", "other")
        self.editor.wait_until_shown(main.uri, lambda report: report["diagnostics"])
        self.assertEqual(main.error_codes(), ["name.unknown"])

    def test_of_two_documents_of_a_file_the_last_edited_counts(self) -> None:
        real, linked = self.open("libs/shared/one.glen"), self.open("b/shared/one.glen")
        self.assertEqual(linked.ask("hover", "$one"), real.ask("hover", "$one"))
        linked.replace("{ 1 }", "{ missing }")
        self.assertEqual(linked.error_codes(), ["name.unknown"])
        with self.assert_error(ErrorCode.CONTENT_MODIFIED, "also open"):
            real.ask("rename", "$one", newName="unit")
        linked.close()
        self.assertIn(real.uri, real.ask("rename", "$one", newName="unit")["changes"])

    def test_files_are_named_as_the_client_names_its_folder(self) -> None:
        link = self.folder / "link"
        link.symlink_to("libs")
        with Editor(self.compiler) as editor:
            editor.initialize(workspaceFolders=[{"uri": link.as_uri(), "name": "link"}])
            found = Document(editor, link / "main.glen", MAIN).ask("definition", "$one")
        self.assertEqual(found["uri"], (link / "shared/one.glen").as_uri())
