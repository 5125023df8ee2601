"""Past each limit in docs/limits.md the answer is `error[limit]`, in bounded time and memory."""
import os

from command.fixture import CommandTest
from harness.compiler import ERROR_STATUS
from harness.reports import compile_errors

FAR_TOO_MANY = 200_000
NESTING = 1000
CHAIN = 10_000
RESOLUTION_DEPTH = 2000
FILE_BYTES = 256 << 20
ERRORS_SHOWN = 100

# What is repeated before the innermost value, and after it.
NESTED_VALUES = {
    "brackets": ("(", ")"),
    "arrays": ("[", "]"),
    "tuples": ("(1, ", ")"),
    "calls": ("abs(", ")"),
    "blocks": ("block { ", " }"),
    "branches": ("if true { ", " } else { 0 }"),
    "matches": ("match 0 { _ => ", " }"),
    "strings": ('"{', '}"'),
    "brace lambdas": ("{ ", " }"),
    "arrow lambdas": ("_ => ", ""),
    "prefix operators": ("- ", ""),
    "assignments": ("set x = ", ""),
}
NESTED_TYPES = {
    "type arguments": ("Opt<", ">"),
    "tuples": ("(int, ", ")"),
    "arrays": ("[]", ""),
    "fixed arrays": ("[#1]", ""),
    "pointers": ("*", ""),
}
CHAINED = {"sum": " + 1", "methods": ".abs()", "infix calls": " max 1"}


def main_with(statements: str) -> str:
    return f"exported func main() {{\n{statements}\n}}\n"


def nest(around: tuple[str, str], innermost: str, depth: int) -> str:
    return around[0] * depth + innermost + around[1] * depth


def chain_of(template: str, count: int) -> str:
    """Lines in which `@` is the line's number, from 1, and `$` is that of the line before."""
    return "".join(template.replace("@", str(number)).replace("$", str(number - 1)) + "\n"
                   for number in range(1, count + 1))


class LimitTest(CommandTest):
    def message_for(self, path: str) -> str:
        outcome = self.compiler.invoke_confined("check", path, folder=self.folder)
        return outcome.expect_status(ERROR_STATUS).stderr

    def assert_only_limit_errors(self, path: str) -> None:
        message = self.message_for(path)
        classes = {error.error_class for error in compile_errors(message)}
        self.assertEqual(classes, {"limit"}, message[:1000])
        self.assertLess(len(message), 10_000, "the message quotes too much")

    def assert_past_limit(self, source: str) -> None:
        self.assert_only_limit_errors(self.write("large.glen", source).name)

    def assert_prints(self, source: str, output: str) -> None:
        self.write("large.glen", source)
        built = self.compiler.invoke_confined("run", "large.glen", "-O0", folder=self.folder)
        self.assertEqual(built.expect_status(0).stdout, output)


class NestingTest(LimitTest):
    def test_values(self) -> None:
        for name, around in NESTED_VALUES.items():
            with self.subTest(name):
                self.assert_past_limit(main_with(f"x = 1; y = {nest(around, '1', FAR_TOO_MANY)};"))

    def test_brackets_that_are_never_closed(self) -> None:
        for bracket in ("(", "[", "{", '"{'):
            with self.subTest(bracket):
                self.write("open.glen", main_with(f"y = {bracket * FAR_TOO_MANY}"))
                self.assertTrue(compile_errors(self.message_for("open.glen")))

    def test_types(self) -> None:
        for name, around in NESTED_TYPES.items():
            with self.subTest(name):
                self.assert_past_limit(f"func take(x {nest(around, 'int', FAR_TOO_MANY)}) {{ }}")

    def test_statements(self) -> None:
        for head in ("if true", "while true", "foreach _ in 0..1", "pure block", "unsafe"):
            with self.subTest(head):
                self.assert_past_limit(main_with(nest((f"{head} {{ ", " }"), "", FAR_TOO_MANY)))

    def test_comparisons_that_look_like_type_arguments(self) -> None:
        self.write("less.glen", main_with(f"a = 1; println({'a<[#' * 60}a);"))
        self.assertTrue(compile_errors(self.message_for("less.glen")))

    def test_patterns(self) -> None:
        self.assert_past_limit(main_with(f"{nest(('[', ']'), 'x', FAR_TOO_MANY)} = [1];"))

    def test_nesting_within_the_limit_is_compiled(self) -> None:
        for name in ("brackets", "calls", "blocks", "branches", "matches", "strings"):
            with self.subTest(name):
                value = nest(NESTED_VALUES[name], "7", NESTING // 2 - 10)
                self.assert_prints(main_with(f"println({value});"), "7\n")


class ChainTest(LimitTest):
    def test_operators_and_calls(self) -> None:
        for name, link in CHAINED.items():
            with self.subTest(name):
                self.assert_past_limit(main_with(f"x = 1; println(x{link * FAR_TOO_MANY});"))

    def test_a_sum_within_the_limit_is_compiled(self) -> None:
        terms = CHAIN - 10
        self.assert_prints(main_with(f"x = 0; println(x{' + 1' * terms});"), f"{terms}\n")

    def test_constants_that_need_later_ones(self) -> None:
        count = 2 * RESOLUTION_DEPTH
        self.assert_past_limit(chain_of("const C$ = C@ + 1;", count) + f"const C{count} = 0;")

    def test_a_bound_that_needs_a_larger_one(self) -> None:
        self.assert_past_limit("func show<T>(x &T) where func show(&List<T>) { }\n"
                               + main_with("show(1);"))

    def test_instantiation_that_never_ends(self) -> None:
        for grown in ("Some(x)", "(x, x)"):
            with self.subTest(grown):
                self.assert_past_limit(f"func grow<T copy>(x T) {{ grow({grown}); }}\n"
                                       + main_with("grow(1);"))


class SizeTest(LimitTest):
    def test_values_that_double_at_each_line(self) -> None:
        self.assert_past_limit(main_with("x0 = 1;\n" + chain_of("x@ = (x$, x$);", 100)))

    def test_structs_that_double_at_each_line(self) -> None:
        structs = "inl struct S0 { x int; }\n" + chain_of("inl struct S@ { a S$; b S$; }", 100)
        self.assert_past_limit(structs + main_with("println(sizeof<S100>());"))

    def test_type_arguments_that_double_at_each_line(self) -> None:
        functions = chain_of("func f@<T copy>(x T) { f$((x, x)); }", 100)
        self.assert_past_limit("func f0<T>(x T) { }\n" + functions + main_with("f100(1);"))

    def test_generic_structs_that_double_at_each_line(self) -> None:
        structs = "inl struct S0<T> { x T; }\n" + chain_of("inl struct S@<T> { a S$<S$<T>>; }", 40)
        self.assert_past_limit(structs + main_with("println(sizeof<S40<int>>());"))

    def test_instances_that_double_at_each_line(self) -> None:
        functions = chain_of("func f@<T>() { f$<A<T>>(); f$<B<T>>(); }", 40)
        self.assert_past_limit("struct A<T> { } struct B<T> { } func f0<T>() { }\n" + functions
                               + main_with("f40<int>();"))

    def test_many_owners_before_many_exits(self) -> None:
        statements = chain_of("x@ = args(); if x@.isEmpty() { return; }", 3000)
        self.assert_past_limit(main_with(statements))

    def test_a_frame_too_large_to_address(self) -> None:
        self.assert_past_limit(main_with(chain_of("x@ = [#250000000](i => i);", 20)))

    def test_patterns_that_overlap_in_too_many_ways(self) -> None:
        columns = 26
        arms = [f"[{'_, ' * at}{value}, {'_, ' * (columns - at - 1)}true] => 1,\n"
                for at in range(columns) for value in ("true", "false")]
        last = f"[{'_, ' * columns}false] => 2"
        subject = f"({'true, ' * columns}true)"
        self.assert_past_limit(main_with(f"match {subject} {{ {''.join(arms)} {last} }};"))

    def test_bounds_that_double_at_each_line_are_met_once(self) -> None:
        bounded = "func NAME@<T>(x &T) where func f$(&T), func g$(&T) { }"
        source = "func f0<T>(x &T) { } func g0<T>(x &T) { }\n" + "".join(
            chain_of(bounded.replace("NAME", name), 40) for name in "fg")
        self.assert_prints(source + main_with("f40(1); println(1);"), "1\n")

    def test_inlining_that_doubles_at_each_line_stops(self) -> None:
        functions = chain_of("#!Inline func f@(x int) int { f$(f$(x)) }", 30)
        self.write("inline.glen", "func f0(x int) int { x * x + 1 }\n" + functions
                   + main_with("println(f30(args().len()));"))
        self.compiler.invoke_confined("build", "inline.glen", folder=self.folder).expect_status(0)

    def test_a_long_name_is_not_quoted_whole(self) -> None:
        self.write("long.glen", main_with("x" * FAR_TOO_MANY + ";"))
        self.assertLess(len(self.message_for("long.glen")), 2000)

    def test_a_fixed_array_of_two_billion_elements(self) -> None:
        array = "[#2000000000]"
        sources = {"local": main_with(f"cells = {array}(i => i); println(cells[1]);"),
                   "constant": f"const CELLS = {array}(i => i);\n" + main_with("CELLS[1];"),
                   "field": f"struct Big {{ cells {array}u8; }}\n" + main_with("List<Big>();"),
                   "squared": main_with(f"println(sizeof<{array}{array}{array}i64>());")}
        for name, source in sources.items():
            with self.subTest(name):
                self.assert_past_limit(source)

    def test_a_huge_file(self) -> None:
        os.truncate(self.write("huge.glen", main_with("")), FILE_BYTES + 1)
        self.assert_only_limit_errors("huge.glen")

    def test_errors_past_those_shown_are_counted(self) -> None:
        self.write("wrong.glen", chain_of("func f@() { missing; }", ERRORS_SHOWN + 5000))
        message = self.message_for("wrong.glen")
        self.assertEqual(len(compile_errors(message)), ERRORS_SHOWN)
        self.assertIn("5000", message.splitlines()[-1])
