"""The language server on qualified names, named arguments, labels and function values."""
import re

from command.editor import ErrorCode, Json, apply_edits, position_at
from command.editor_fixture import EditorTest

TABLE = """\
    const QUIT = 0;
    struct Row { cells int; }
    enum Align { Left; Right; }
    /// Draws it.
    func render(row &Row, margin int = 1) str { "{row.cells:{margin}}" }
    """

PROGRAM = """\
import text.table as tt;
/// What a key does.
type Action<Out> = func(int) Out;
type Score = int;
const LEAST = 1;
enum Key u8 { Escape = 27; Space; }
enum Token { Number { value int; } End; }
#!Derive(==, clone)
struct Stats { label str; count! Score = LEAST; }
interface Rule { func apply(virtual self &Rule, n int) int; }
struct Button { onClick Action<int>; }
func pad(text str, width int = 8) str { "{text:>{width}}" }
func counter(step int) Action<int> {
  total = 0;
  names List<str> = ["a"];
  return extra => {
    set total += step + extra + names.len();
    total
  };
}
func demo(token Token, row &tt.Row) {
  stats = Stats(count: 2, label: pad("a", width: 3));
  defer println(stats.label);
  button = Button(counter(2));
  rule = Rule(n => n * 2);
  outer: foreach index in 0..=3 {
    inner: while true {
      if Token.Number[found] = token and found > index { continue outer; }
      break inner;
    }
  }
  match token {
    Token.Number[big] if big > 9 => { },
    Number[LEAST] | Number[tt.QUIT] => { },
    _ => { },
  }
  println("{button.onClick(1)} {rule.apply(1)} {u8(Key.Escape())} {tt.render(row, margin: 2)}");
  // more
}
exported func main() { demo(Token.End(), tt.Row(1)); }
"""


class FormsTest(EditorTest):
    def setUp(self) -> None:
        super().setUp()
        self.table = self.write("text/table/table.glen", TABLE)
        self.document = self.open("main.glen", PROGRAM)

    def hover(self, place: str) -> str:
        return str(self.document.ask("hover", place)["contents"]["value"])

    def ask_while_typing(self, method: str, typed: str) -> Json:
        marked = PROGRAM.replace("// more", typed)
        document = self.open("main.glen", marked.replace("$", ""))
        return document.ask(method, position=position_at(marked, marked.index("$")))

    def completions(self, typed: str) -> set[str]:
        return {item["label"] for item in self.ask_while_typing("completion", typed)["items"]}

    def test_every_name_is_renamed_wherever_it_stands(self) -> None:
        self.assertEqual(self.document.errors(), [])
        for name in """Action Out Score LEAST Key Escape Token Number End Stats label count Rule
                       onClick width step total names extra stats outer inner found big""".split():
            with self.subTest(name):
                *_, last = re.finditer(rf"\b{name}\b", PROGRAM)
                place = PROGRAM[:last.start()] + "$" + name
                changes = self.document.ask("rename", place, newName="fresh")["changes"]
                self.assertEqual(apply_edits(PROGRAM, changes[self.document.uri]),
                                 re.sub(rf"\b{name}\b", "fresh", PROGRAM))

    def test_a_qualified_name_is_renamed_in_its_package_too(self) -> None:
        for name in ("Row", "QUIT", "render", "margin"):
            with self.subTest(name):
                place = PROGRAM[:PROGRAM.index(name)] + "$" + name
                changes = self.document.ask("rename", place, newName="fresh")["changes"]
                for uri, text in {self.document.uri: PROGRAM,
                                  self.table.as_uri(): self.table.read_text()}.items():
                    self.assertEqual(apply_edits(text, changes[uri]), text.replace(name, "fresh"))

    def test_a_label_cannot_take_the_name_of_one_that_it_would_hide(self) -> None:
        with self.assert_error(ErrorCode.REQUEST_FAILED, "clash|error"):
            self.document.ask("rename", "$inner:", newName="outer")

    def test_definitions(self) -> None:
        for use, declaration in {"continue $outer": "$outer:", "$width: 3": "$width int",
                                 "$count: 2": "$count!", "set $total": "$total = 0",
                                 "Key.$Escape": "$Escape =", "onClick $Action": "type $Action",
                                 "button.$onClick": "{ $onClick"}.items():
            with self.subTest(use):
                self.assertEqual(self.document.ask("definition", use)["range"]["start"],
                                 self.document.position(declaration))

    def test_hovers(self) -> None:
        for place, words in {"onClick $Action": "func(int) Out\n```\n\nWhat a key does.",
                             "tt.$render": "margin int = 1) str\n```\n\nDraws it.",
                             "Key.$Escape": "Escape = 27", "$width: 3": "width int",
                             "set $total": "total int", "$names.len": "List<str>",
                             "button.$onClick": "func(int) int",
                             "break $inner": "The label of a loop."}.items():
            with self.subTest(place):
                self.assertIn(words, self.hover(place))

    def test_completions(self) -> None:
        self.assertEqual(self.completions("Token.$"), {"Number", "End"})
        self.assertEqual(self.completions("tt.Align.$"), {"Left", "Right"})
        self.assertLessEqual({"QUIT", "Row", "render"}, self.completions("tt.$"))
        self.assertNotIn("println", self.completions("tt.$"))
        self.assertLessEqual({"tt", "Score", "Action", "defer", "stats"}, self.completions("$"))
        for typed in ("defer stats.$", "_ = pad(text: stats.$", 'println("{stats.$:>4}");',
                      "f func() str = () => stats.$", "match 1 { n if stats.$ => { } }"):
            with self.subTest(typed):
                self.assertIn("label", self.completions(typed))

    def test_the_parameter_in_hand(self) -> None:
        for typed, parameter in {"pad(width: $": 1, 'pad(width: 1, text: $': 0, '"a".pad($': 1,
                                 "tt.render($": 0, "tt.render(row, $": 1,
                                 "Token.Number($": 0}.items():
            with self.subTest(typed):
                self.assertEqual(self.ask_while_typing("signatureHelp", typed)["activeParameter"],
                                 parameter)

    def test_the_outline_has_the_other_names_of_types(self) -> None:
        names = [symbol["name"] for symbol in self.document.ask("documentSymbol")]
        self.assertEqual(names[:2], ["Action", "Score"])
