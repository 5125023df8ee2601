"""Inlay hints mark the checks that stay in loops, and a hover gives a struct's layout."""
from command.editor import ErrorCode, encode
from command.editor_fixture import EditorTest

LOOPS = """\
    struct Node { weight int; }
    #!NoInline
    func weigh(nodes ReadOnlySpan<&Node>) int {
      total = 0;
      foreach node in nodes { set total += node.weight; }
      total
    }
    exported func gather(values ReadOnlySpan<int>, order ReadOnlySpan<int>) int {
      total = values[7];
      foreach i in 0..order.len() { set total += values[order[i]]; }
      total
    }
    exported func main() {
      nodes = foreach word in args() { Node(word.len()) };
      borrowed = foreach node in nodes { node };
      if nodes.len() > 9 { nodes.pop(); }
      println(weigh(&borrowed));
    }
    """


class HintTest(EditorTest):
    def setUp(self) -> None:
        super().setUp()
        self.document = self.open("main.glen", LOOPS)

    def params(self, start: str = "$struct", end: str = "$exported func main") -> object:
        span = {"start": self.document.position(start), "end": self.document.position(end)}
        return self.document.params(range=span)

    def marks(self, *span: str) -> list[tuple[str, object]]:
        hints = self.editor.request("textDocument/inlayHint", self.params(*span))
        return [(hint["label"], hint["position"]) for hint in hints]

    def test_only_checks_that_stay_in_a_loop_are_marked(self) -> None:
        document = self.document
        stale = ("generation check", document.position("node.$weight"))
        bounds = ("bounds check", document.position("values$[order"))
        self.assertEqual(self.marks(), [stale, bounds])
        self.assertEqual(self.marks("$exported func gather"), [bounds])
        document.replace("values[order[i]]", "values[i]")
        self.assertEqual(self.marks(), [stale])

    def test_the_reason_is_that_of_explain_checks(self) -> None:
        explained = self.glen("build", self.write("main.glen", LOOPS), "--explain-checks").stdout
        hint = self.editor.request("textDocument/inlayHint", self.params())[-1]
        line, column = hint["position"]["line"] + 1, hint["position"]["character"] + 1
        self.assertIn(f"main.glen:{line}:{column}: bounds {hint['tooltip']}\n", explained)

    def layout(self, place: str) -> str:
        return str(self.document.ask("hover", place)["contents"]["value"].split("\n\n")[-1])

    def test_a_struct_s_hover_says_what_explain_layout_does(self) -> None:
        explained = self.glen("build", self.write("main.glen", LOOPS), "--explain-layout").stdout
        for place in ("struct $Node", "<&$Node>", "{ $Node(word"):
            self.assertIn(f"main.glen:1:8: {self.layout(place).split(', at ')[0].rstrip('.')}",
                          explained)
        self.document.replace("if nodes.len() > 9 { nodes.pop(); }", "")
        self.assertEqual(self.layout("struct $Node"), "`Node` is a value, which lies in its owner.")
        self.document.replace("values[7]", "unknown")
        self.assertEqual(self.layout("struct $Node"), "```glen\nstruct Node\n```")

    def test_a_struct_s_hover_goes_ahead_of_hints(self) -> None:
        self.editor.write(
            encode("textDocument/inlayHint", self.params(), id="hints")
            + encode("textDocument/hover", self.document.params("struct $Node"), id="hover"))
        answers = [self.editor.wait_for(lambda message: "id" in message) for _ in range(2)]
        self.assertEqual([answer["id"] for answer in answers], ["hover", "hints"])

    def test_a_program_with_errors_has_none(self) -> None:
        self.document.replace("values[7]", "unknown")
        self.assertEqual(self.marks(), [])

    def test_other_requests_do_not_wait_for_them(self) -> None:
        self.editor.write(
            encode("textDocument/inlayHint", self.params(), id="hints")
            + encode("textDocument/hover", self.document.params("func $weigh"), id="hover"))
        answers = [self.editor.wait_for(lambda message: "id" in message) for _ in range(2)]
        self.assertEqual([answer["id"] for answer in answers], ["hover", "hints"])

    def test_a_change_or_a_shutdown_drops_the_work(self) -> None:
        request = encode("textDocument/inlayHint", self.params(), id="hints")
        for interruption, code in [
                (self.document.encode_replacement("7", "8"), ErrorCode.CONTENT_MODIFIED),
                (encode("shutdown", id="shutdown"), ErrorCode.CANCELLED)]:
            self.editor.write(request + interruption)
            with self.assert_error(code):
                self.editor.result("hints")
