"""The server answers in the forms that its client takes, and reads its URIs."""
from command.editor import Document, Editor
from command.editor_fixture import FLEET, EditorTest


class PlainClientTest(EditorTest):
    """This client claims nothing."""

    capabilities = {}

    def test_text_is_plain(self) -> None:
        document = self.open("main.glen", FLEET)
        self.assertEqual(document.ask("hover", "best.$hp")["contents"],
                         {"kind": "plaintext", "value": "hp! int\n\nFalls when it is hit."})
        items = document.ask("completion", "$leader.repair")["items"]
        self.assertEqual({item["documentation"]["kind"] for item in items
                          if "documentation" in item}, {"plaintext"})
        self.assertLessEqual(max(item["kind"] for item in items), 18)

    def test_the_outline_is_flat_and_has_the_first_kinds_only(self) -> None:
        document = self.open("main.glen", FLEET)
        symbols = document.ask("documentSymbol")
        self.assertEqual([(s["name"], s["kind"], s.get("containerName")) for s in symbols[:4]], [
            ("Ship", 5, None), ("name", 8, "Ship"), ("hp", 8, "Ship"), ("LIMIT", 14, None)])
        self.assertEqual(symbols[1]["location"]["uri"], document.uri)
        self.assertEqual(document.text_in(symbols[1]["location"]["range"]), "name str;")

    def test_parameters_are_given_as_text(self) -> None:
        [signature] = self.open("main.glen", FLEET).ask("signatureHelp", "repair($5")["signatures"]
        self.assertEqual([parameter["label"] for parameter in signature["parameters"]],
                         ["self &Ship", "amount int"])

    def test_notes_are_in_the_message(self) -> None:
        [error] = self.open("main.glen", "struct A { }\nstruct A { }\n").errors()
        self.assertNotIn("relatedInformation", error)
        self.assertRegex(error["message"], r"main\.glen:1:8: note: ")

    def test_only_a_client_that_can_use_them_is_offered_more(self) -> None:
        with Editor(self.compiler) as plain, Editor(self.compiler) as able:
            offered = plain.initialize({})["capabilities"]
            self.assertEqual((offered["renameProvider"], offered.get("codeActionProvider")),
                             (True, None))
            plain.request("shutdown")
            self.assertEqual(plain.inbox, [])
            able.initialize({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
            asked = able.wait_for(lambda message: "method" in message)
            self.assertEqual(asked["method"], "client/registerCapability")
            self.assertIn("glen.{toml,lock}", str(asked["params"]))


class UriTest(EditorTest):
    MAIN = "import util.*;\nexported func main() { one(); }\n"

    def test_each_form_of_a_file_uri_finds_the_packages_beside_it(self) -> None:
        for folder in ("plain", "back\\slash", "a %41 ü#?"):
            target = self.write(f"{folder}/util/one.glen", "func one() { }\n")
            path = self.write(f"{folder}/main.glen", self.MAIN).as_uri().removeprefix("file://")
            for start in ("file://", "file://localhost", "FILE://LocalHost", "file:"):
                with self.subTest(start + path):
                    document = Document(self.editor, start + path, self.MAIN)
                    self.assertEqual(document.errors(), [])
                    self.assertEqual(document.ask("definition", "$one")["uri"], target.as_uri())
                    document.close()

    def test_a_text_on_another_machine_stands_alone(self) -> None:
        self.write("util/one.glen", "func one() { }\n")
        document = Document(self.editor, f"file://elsewhere{self.folder}/main.glen",
                            self.MAIN)
        self.assertEqual(document.error_codes(), ["name.import"])
