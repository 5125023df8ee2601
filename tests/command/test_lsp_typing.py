"""Completion, signature help and formatting, which are asked for while code is being written."""
import textwrap
from operator import itemgetter

from command.editor import Document, Json, apply_edits, position_at
from command.editor_fixture import FLEET, EditorTest

STATEMENT = "leader.repair(5);"


class TypingTest(EditorTest):
    def ask_in_main(self, method: str, typed: str, **more: Json) -> Json:
        """Asks at the `$` of `typed`, which stands in place of a statement."""
        marked = textwrap.dedent(FLEET).replace(STATEMENT, typed) + "func below(s &Ship) { }\n"
        position = position_at(marked, marked.index("$"))
        document = self.open("main.glen", marked.replace("$", ""))
        return document.ask(method, position=position, **more)


class CompletionTest(TypingTest):
    def items(self, typed: str, **more: Json) -> dict[str, Json]:
        items = self.ask_in_main("completion", typed, **more)["items"]
        self.assertEqual(len(items), len({item["label"] for item in items}))
        return {item["label"]: item for item in sorted(items, key=itemgetter("sortText"))}

    def test_after_a_dot_come_fields_and_then_functions_that_take_the_receiver(self) -> None:
        items = self.items("leader.$")
        self.assertEqual(list(items)[:4], ["hp", "name", "below", "repair"])
        self.assertFalse({"strongest", "add", "fleet", "while", "==", "Ship"} & set(items))
        self.assertEqual((items["hp"]["kind"], items["hp"]["detail"]), (5, "int"))
        self.assertEqual(items["repair"]["detail"], "func repair(self &Ship, amount int)")
        self.assertEqual(items["repair"]["documentation"]["value"], "Mends it, up to the limit.")

    def test_the_library_s_functions_but_not_its_private_fields(self) -> None:
        items = self.items("fleet.$")
        self.assertLessEqual({"add", "len", "reverse", "strongest"}, set(items))
        self.assertNotIn(5, [item["kind"] for item in items.values()])

    def test_an_isolate_can_be_opened(self) -> None:
        self.assertEqual(list(self.items("lone = 'List<int>(); lone.$"))[:2], ["imm", "rw"])

    def test_in_the_midst_of_anything(self) -> None:
        for typed in ["leader.h$", "leader.$hp;", "leader.re$pair(5);", "fleet[0].$",
                      "x = leader.$", "set leader.$", "println(max(1, leader.$",
                      "println(leader.$)", "if leader.$", "if true { while leader.$",
                      "if Some[x] = leader.$", "foreach s in fleet { s.$ }",
                      "foreach i in 0..leader.$", "match 1 { 1 => leader.$", "match leader.$",
                      "[1, leader.$",
                      "fleet.map(s => s.$", "fleet.map({ _.$ })", "strongest(&fleet)\n.$",
                      'println("😀 {leader.$}");', 'println("{leader.$', "f = s => s.$; f(leader);",
                      "x = 1\ny = 2 +;\nleader.$", "nonsense(]);\nleader.$"]:
            with self.subTest(typed):
                self.assertLessEqual({"hp", "name", "repair", "below"}, set(self.items(typed)))

    def test_plain_names_in_scope(self) -> None:
        items = self.items("if true { gone = 1; } le$\nlater = 2;")
        self.assertEqual(list(items)[:2], ["fleet", "leader"])
        self.assertLessEqual({"LIMIT", "Ship", "below", "println", "List", "while", "int"},
                             set(items))
        self.assertFalse({"gone", "later", "best", "hp"} & set(items))
        self.assertEqual(items["readFile"]["detail"], "import stdlib.io.*;")

    def test_a_type_in_a_new_signature(self) -> None:
        document = self.open("main.glen", FLEET + "func sink(ship &Sh")
        items = document.ask("completion", "ship &Sh$")["items"]
        self.assertIn("Ship", [item["label"] for item in items])

    def test_where_no_name_belongs(self) -> None:
        after_dot = {"triggerKind": 2, "triggerCharacter": "."}
        for typed in ["// leader.$", 'println("leader.$");', "x = 1.$", "x = 0..$", "unknown.$"]:
            with self.subTest(typed):
                self.assertEqual(self.items(typed, context=after_dot), {})

    def test_each_keystroke_of_a_program_is_answered(self) -> None:
        text = textwrap.dedent(FLEET)
        for length in range(0, len(text), 7):
            document = Document(self.editor, self.folder / "main.glen", text[:length])
            position = position_at(text, length)
            self.assertIn("items", document.ask("completion", position=position))
            self.assertTrue(all("code" in error for error in document.errors()))


class SignatureTest(TypingTest):
    def active(self, typed: str) -> tuple[str, str]:
        """The signature and the parameter that an editor would stress."""
        answer = self.ask_in_main("signatureHelp", typed)
        signature = answer["signatures"][answer["activeSignature"]]
        start, end = signature["parameters"][answer["activeParameter"]]["label"]
        return signature["label"], signature["label"][start:end]

    def test_the_parameter_at_the_cursor(self) -> None:
        repair = "repair(self &Ship, amount int)"
        ship = "Ship(name str, hp int) Ship"
        for typed, expected in [
                ("repair($", (repair, "self &Ship")),
                ("repair(leader, $);", (repair, "amount int")),
                ("repair(lea$der, 5);", (repair, "self &Ship")),
                ("repair(leader, 5$", (repair, "amount int")),
                ("leader.repair($", (repair, "amount int")),
                ("leader.repair(2 * (1 + $", (repair, "amount int")),
                ('fleet.add(Ship("a, b", $', (ship, "hp int")),
                ("Ship(str(max(1, 2))$", (ship, "name str")),
                ("Ship(HashMap<int, int>().len() + $", (ship, "name str")),
                ("List<Ship>($", ("List(capacity int) List<T>", "capacity int"))]:
            with self.subTest(typed):
                self.assertEqual(self.active(typed), expected)

    def test_overloads_with_their_comments(self) -> None:
        document = self.open("main.glen", """\
            /// One.
            func show(größe int) { }
            /// Two.
            func show(größe int, wide bool) { }
            func f() { show(1, ) }
            """)
        answer = document.ask("signatureHelp", "(1, $)")
        self.assertEqual([each["documentation"] for each in answer["signatures"]], ["One.", "Two."])
        self.assertEqual(answer["activeSignature"], 1)
        self.assertEqual(answer["signatures"][1]["parameters"][1]["label"], [16, 25])

    def test_outside_a_call(self) -> None:
        for typed in ["leader.repair(5)$;", "x = (1, $", "unknown($"]:
            self.assertIsNone(self.ask_in_main("signatureHelp", typed))


class FormattingTest(EditorTest):
    def edits(self, document: Document) -> Json:
        return document.ask("formatting", options={"tabSize": 8, "insertSpaces": False})

    def test_it_gives_what_the_command_does(self) -> None:
        untidy = '\ufefffunc  f( n int )int{ // Kept.\r\n\tn+1 }\r\nconst A="😀";'
        path = self.write("main.glen", untidy)
        document = self.open("main.glen")
        self.glen("fmt", path).expect_status(0)
        self.assertEqual(apply_edits(document.text, self.edits(document)), path.read_text())
        self.assertEqual(self.edits(self.open("main.glen")), [])

    def test_a_syntax_error_leaves_the_text_alone(self) -> None:
        self.assertEqual(self.edits(self.open("main.glen", "func  f( ) { 1 + }")), [])
