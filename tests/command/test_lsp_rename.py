"""Renaming changes every use, or refuses."""
import re
import textwrap

from command.editor import Document, ErrorCode, apply_edits
from command.editor_fixture import FLEET, EditorTest

SHAPES = """\
    interface Shape { func area(virtual self &Shape) int; }
    struct Square { side int; }
    impl Shape for Square;
    func area(self &Square) int { self.side * self.side }
    struct Dot { }
    impl Shape for Dot;
    func area(self &Dot) int { 0 }
    func total(shape &Shape, square &Square) int { shape.area() + area(square) }
    """

# Has each way to mention a name.
MENTIONS = """\
    const WIDTH = 2;
    enum Coin { Heads { value int; } Tails; }
    interface Thing { }
    struct Box<Item> { held! Item; cells [#WIDTH]int; }
    impl<Part> Thing for Box<Part>;
    inl struct Pair<COUNT Int> { parts [#COUNT]int; }
    func double(number int) int { number * 2 }
    func plus(left int, right int) int { left + right }
    func apply<Fn>(action &Fn) int where func(&Fn, int) int { action(1) }
    func unbox(thing &Thing) int {
      match thing { Box<int>[inner, _] => inner, boxed Box<str> => boxed.held.len(), _ => 0 }
    }
    exported func main() {
      total = 0;
      bump = (step int) => { set total += step; };
      bump(apply(double) plus WIDTH);
      [set total, other] = (1, Pair<WIDTH>([1, 2]));
      crate Box<int> = Box(total, other.parts);
      foreach ref cell in [1, 2].toList() { set crate.held = cell; }
      coin Coin = Heads(unbox(&crate));
      if Heads[worth] = coin { println("größe 😀 {worth + total}"); }
      match Tails() { Tails[] | Heads[_] => { } }
    }
    func weigh<r' imm>(box &r'Box<int>) int { box.held }
    func opening() int { alone = 'Box(1, [2, 3]); weigh(alone.imm) }
    func early() { choose = (yes bool) => { if yes { return Empty(); } Full(1) }; }
    enum Slot<T> { Empty; Full { content T; } }
    test "doubling" { assertEq(double(WIDTH), 4); }
    """


class RenameTest(EditorTest):
    def renamed(self, document: Document, place: str, name: str) -> str:
        changes = document.ask("rename", place, newName=name)["changes"]
        self.assertEqual(list(changes), [document.uri])
        return apply_edits(document.text, changes[document.uri])

    def test_every_name_changes_wherever_it_stands(self) -> None:
        document = self.open("main.glen", MENTIONS)
        self.assertEqual(document.errors(), [])
        for name in """WIDTH Coin Heads Tails value Thing Box Item held cells Part Pair COUNT parts
                       double number plus Fn action thing inner boxed total bump step other crate
                       cell coin worth alone Empty""".split():
            with self.subTest(name):
                *_, last = re.finditer(rf"\b{name}\b", document.text)
                place = document.text[:last.start()] + "$" + name
                self.assertEqual(self.renamed(document, place, "ñew"),
                                 re.sub(rf"\b{name}\b", "ñew", document.text))

    def test_an_interface_s_function_goes_with_its_overrides(self) -> None:
        unrelated = "func area(side int) int { side }\n"
        document = self.open("main.glen", textwrap.dedent(SHAPES) + unrelated)
        for place in ("$area(virtual", "$area(self &Dot", "$area(square"):
            self.assertEqual(self.renamed(document, place, "size"),
                             textwrap.dedent(SHAPES).replace("area", "size") + unrelated)

    def test_files_that_are_not_open_in_other_programs(self) -> None:
        program = "import util.*;\r\nexported func main() { greet(); }\r\n"
        paths = [self.write("one.glen", program), self.write("two.glen", program),
                 self.write("util/greet.glen", "func greet() { }")]
        changes = self.open("one.glen").ask("rename", "$greet", newName="wave")["changes"]
        for path in paths:
            text = path.read_bytes().decode()
            self.assertEqual(apply_edits(text, changes[path.as_uri()]),
                             text.replace("greet", "wave"))

    def test_preparing_gives_the_name(self) -> None:
        document = self.open("main.glen", FLEET)
        prepared = document.ask("prepareRename", "leader.rep$air")
        self.assertEqual(document.text_in(prepared["range"]), "repair")
        self.assertEqual(prepared["placeholder"], "repair")

    def test_what_cannot_be_renamed(self) -> None:
        document = self.open("main.glen", FLEET + "extern func cbrt(x float) float;")
        for place, reason in [("fleet.$add", "standard library"), ("$List<Ship>()", "library"),
                              ("fore$ach", "no name"), ("amount i$nt", "no name"),
                              ("$main", "calls `main`"), ("$cbrt", "C function")]:
            for method in ("prepareRename", "rename"):
                with self.subTest(place), self.assert_error(ErrorCode.REQUEST_FAILED, reason):
                    document.ask(method, place, newName="fine")

    def test_new_names_that_will_not_do(self) -> None:
        document = self.open("main.glen", FLEET)
        for name, reason in [*((name, "not a name") for name in ("", "2nd", "a b", "a.b", "_")),
                             *((name, "keyword") for name in ("while", "match", "func")),
                             ("fleet", "`fleet` is already declared")]:
            with self.subTest(name), self.assert_error(ErrorCode.REQUEST_FAILED, reason):
                document.ask("rename", "$leader =", newName=name)

    def test_a_name_that_would_silently_take_over_another(self) -> None:
        document = self.open("main.glen", "const LIMIT = 9;\nfunc f(n int) int { n + LIMIT }")
        with self.assert_error(ErrorCode.REQUEST_FAILED, "clash with another `LIMIT`"):
            document.ask("rename", "$n int", newName="LIMIT")

    def test_an_error_stops_it_only_if_it_hides_a_use(self) -> None:
        document = self.open("main.glen", FLEET)
        document.replace("leader.repair(5);", "leader.repair(5")
        reason = "hides what `repair` means at .*main.glen:26:10"
        with self.assert_error(ErrorCode.REQUEST_FAILED, reason):
            document.ask("rename", "func $repair", newName="mend")
        self.assertEqual(self.renamed(document, "$amount int", "points"),
                         document.text.replace("amount", "points"))
