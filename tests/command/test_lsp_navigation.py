"""Hovers, definitions, references and outlines."""
from pathlib import Path
from urllib.parse import unquote, urlparse

from command.editor import Document, Json
from command.editor_fixture import FLEET, EditorTest

GENERIC = """\
    enum Coin { Heads { value int; } Tails; }
    struct Box<T> { held T; }
    func twice<T copy>(x T) T where func plus(T, T) T { plus(x, x) }
    func worth(coin Coin) int { match coin { Heads[n] => Box(n).held, Tails[] => 0 } }
    """


def code(text: str) -> str:
    return f"```glen\n{text}\n```"


class HoverTest(EditorTest):
    def assert_hover(self, document: Document, place: str, *paragraphs: str) -> None:
        self.assertEqual(document.ask("hover", place)["contents"],
                         {"kind": "markdown", "value": "\n\n".join(paragraphs)})

    def test_locals_show_their_inferred_regions(self) -> None:
        document = self.open("main.glen", FLEET)
        self.assert_hover(document, "return be$st", code("best &r'Ship"),
                          "In `strongest<r' imm, x' rw>`.")
        self.assert_hover(document, "$leader.repair", code("leader &x'Ship"), "In `main<x' rw>`.")
        self.assert_hover(document, "+ amount$", code("amount int"))

    def test_a_function_shows_its_comment_and_its_regions(self) -> None:
        self.assert_hover(
            self.open("main.glen", FLEET), "= $strongest",
            code("pure func strongest(ships &List<Ship>) &Ship"), "The one with the most `hp`.",
            "With its regions:\n"
            + code("func strongest<r' imm, x' rw>(ships &r'List<Ship>) &r'Ship"))

    def test_a_function_with_no_annotation_shows_what_was_inferred(self) -> None:
        document = self.open("main.glen", FLEET)
        self.assert_hover(
            document, "leader.$repair", code("func repair(self &Ship, amount int)"),
            "Mends it, up to the limit.",
            "With its inferred regions:\n" + code("func repair<r1' rw>(self &r1'Ship, amount int)"))
        self.assert_hover(document, "min($self.hp", code("self &r1'Ship"), "In `repair<r1' rw>`.")

    def test_types_fields_and_constants(self) -> None:
        document = self.open("main.glen", FLEET)
        self.assert_hover(document, "List<$Ship>()", code("struct Ship"), "A boat with a name.",
                          "`Ship` is a value, which lies in its owner.")
        self.assert_hover(document, "best.$hp", code("hp! int"), "Falls when it is hit.")
        self.assert_hover(document, "$LIMIT)", code("const LIMIT = 100"), "Its type is `int`.")
        self.assertEqual(document.text_in(document.ask("hover", "leader.na$me")["range"]), "name")

    def test_generic_code(self) -> None:
        document = self.open("main.glen", GENERIC)
        self.assert_hover(document, ").$held", code("held T"), "Its type is `int`.")
        for place in ("{ $plus(x", "func $plus"):
            self.assert_hover(document, place, code("where func plus(T, T) T"))
        self.assert_hover(document, "(x $T)", code("T"), "A type parameter.")

    def test_where_there_is_no_name(self) -> None:
        document = self.open("main.glen", FLEET)
        for place in ("A bo$at", '"He$ron"', "fore$ach", " 4$0"):
            self.assertIsNone(document.ask("hover", place))

    def test_in_a_function_that_does_not_parse(self) -> None:
        document = self.open("main.glen", FLEET)
        document.replace("40));", "40))")
        document.replace("leader.repair(5);", "leader.repair(fleet.")
        self.assert_hover(document, "$leader.repair", code("leader &Ship"))
        self.assertEqual(document.ask("definition", "leader.$repair")["range"]["start"],
                         document.position("func $repair"))


class DefinitionTest(EditorTest):
    def test_each_kind_of_name(self) -> None:
        document = self.open("main.glen", FLEET + GENERIC.lstrip())
        for use, declaration in [
                ("$leader.name", "$leader ="), ("in $ships", "($ships &"),
                ("best.$hp", "$hp! int"), ("leader.$repair", "func $repair"),
                ('$Ship("', "struct $Ship"), ("self &$Ship", "struct $Ship"),
                ("$LIMIT)", "const $LIMIT"), ("$Tails[]", "$Tails;"), ("Box($n)", "[$n]"),
                ("held $T", "Box<$T>"), ("{ $plus(x", "func $plus")]:
            with self.subTest(use):
                found = document.ask("definition", use)
                self.assertEqual((found["uri"], found["range"]["start"]),
                                 (document.uri, document.position(declaration)))

    def test_into_the_standard_library_and_on_from_there(self) -> None:
        found = self.open("main.glen", FLEET).ask("definition", "fleet.$add")
        path = Path(unquote(urlparse(found["uri"]).path))
        self.assertEqual(path.parts[-4:-1], ("stdlib", "collections", "list"))
        library = Document(self.editor, path, path.read_text())
        self.assertEqual(library.text_in(found["range"]), "add")
        hover = library.ask("hover", position=found["range"]["start"])
        self.assertIn("func add<", hover["contents"]["value"])

    def test_into_a_file_with_an_odd_name_and_a_byte_order_mark(self) -> None:
        path = self.write("ü 50%#.glen", '\ufeffconst A = "😀"; const B = 1;\r\n')
        found = self.open("main.glen", "func f() int { B }").ask("definition", "$B")
        self.assertEqual(found, {"uri": path.as_uri(), "range": {
            "start": {"line": 0, "character": 22}, "end": {"line": 0, "character": 23}}})


class ReferenceTest(EditorTest):
    def test_a_field_with_and_without_its_declaration(self) -> None:
        document = self.open("main.glen", FLEET)
        uses = ["ship.$hp", "best.$hp", "set self.$hp", "(self.$hp"]
        for with_declaration, places in [(False, uses), (True, ["$hp! int", *uses])]:
            found = document.ask("references", "best.h$p",
                                 context={"includeDeclaration": with_declaration})
            self.assertEqual([each["range"]["start"] for each in found],
                             [document.position(place) for place in places])

    def test_an_overload_is_not_its_namesake(self) -> None:
        document = self.open("main.glen", """\
            func show(n int) { }
            func show(s str) { show(1); show("a"); }
            """)
        self.assertEqual([each["range"]["start"] for each in document.ask("references", "$show(n")],
                         [document.position("$show(n"), document.position("$show(1")])

    def test_all_the_programs_that_import_a_package(self) -> None:
        program = "import util.*;\nexported func main() { greet(); }"
        paths = [self.write("one.glen", program), self.write("two.glen", program),
                 self.write("util/greet.glen", "func greet() { }")]
        found = self.open("one.glen").ask("references", "$greet")
        self.assertEqual([each["uri"] for each in found], [path.as_uri() for path in paths])


class OutlineTest(EditorTest):
    def test_declarations_in_order_with_their_parts(self) -> None:
        def summary(symbol: Json) -> Json:
            children = [summary(child) for child in symbol.get("children", [])]
            return (symbol["name"], symbol["kind"], document.text_in(symbol["range"]), *children)

        document = self.open("main.glen", """\
            test "sums" { }
            pure func one() int { 1 }
            struct Point imm { x int; }
            func broken() { 1 + }
            enum Coin { Heads { n int; } Tails; }
            interface Shape { func area(virtual self &Shape) float; }
            const Größe = 2;
            """)
        lines = document.text.splitlines()
        self.assertEqual([summary(symbol) for symbol in document.ask("documentSymbol")], [
            ('test "sums"', 12, lines[0]),
            ("one", 12, lines[1]),
            ("Point", 23, lines[2], ("x", 8, "x int;")),
            ("broken", 12, lines[3]),
            ("Coin", 10, lines[4], ("Heads", 22, "Heads { n int; }"), ("Tails", 22, "Tails;")),
            ("Shape", 11, lines[5], ("area", 6, "func area(virtual self &Shape) float;")),
            ("Größe", 14, lines[6])])
