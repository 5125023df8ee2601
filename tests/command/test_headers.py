"""Whatever a library's names are, its header compiles as C and as C++, and reaches its symbols."""
import re

from command.fixture import CommandTest
from harness.compiler import CLANG
from harness.process import output_of

COMPILERS = (["gcc", "-std=c99"], ["gcc", "-std=gnu2x", "-D_GNU_SOURCE"], [CLANG, "-std=gnu23"],
             ["g++", "-std=gnu++20", "-xc++"], [CLANG, "-std=gnu++26", "-xc++"])
STRICT_WARNINGS = ("-Wall", "-Wextra", "-pedantic", "-Werror")

AWKWARD_NAMES = """
    double new unix linux std class typeof typeof_unqual restrict asm co_await and_eq not_eq bitand
    static_assert thread_local char8_t wchar_t dynamic_cast nullptr goto contract_assert int32_t
    uintptr_t int_fast8_t _Bool _Atomic __attribute__ __int128 __builtin_expect new_ new_2 größe
    名前 имя ⓐ नाम ٣x ͺ va_start module""".split()


class HeaderTest(CommandTest):
    def build_library(self, name: str, text: str) -> str:
        """Gives the header."""
        self.glen("build", self.write(f"{name}.glen", text), "--lib").expect_status(0)
        return (self.folder / f"lib{name}.h").read_text()

    def assert_client_succeeds(self, text: str, *libraries: str) -> None:
        self.write("client.c", text)
        for compiler in COMPILERS:
            with self.subTest(compiler):
                output_of([*compiler, *STRICT_WARNINGS, "client.c", "-xnone", *libraries,
                           "-o", "client"], folder=self.folder)
                output_of([self.folder / "client"])

    def visible_macros(self) -> set[str]:
        self.write("includes.h", "#include <stdbool.h>\n#include <stdint.h>\n")
        listing = "".join(output_of([*compiler, "-dM", "-E", "includes.h"], folder=self.folder)
                          for compiler in COMPILERS)
        names = re.findall(r"^#define (\w+)", listing, re.MULTILINE)
        return set(names) - {"bool", "true", "false"}

    def test_any_name_serves_for_a_function_a_type_a_field_and_a_parameter(self) -> None:
        names = sorted({*AWKWARD_NAMES, *self.visible_macros()})
        header = self.build_library("names", "".join(
            f"inl struct {name} {{ {name} int; }}\n"
            f"exported func {name}({name} *{name}, n int) int {{ n + {number} }}\n"
            for number, name in enumerate(names)))
        c_names = re.findall(r"^int32_t ([^(]+)\(", header, re.MULTILINE)
        self.assertEqual(len(c_names), len(names))
        checks = "".join(f"  if ({name}(0, 1) != {number + 1}) return 1;\n"
                         for number, name in enumerate(c_names))
        self.assert_client_succeeds(f'#include "libnames.h"\nint main(void) {{\n{checks}}}\n',
                                    "libnames.a")

    def test_only_the_names_that_clash_are_changed(self) -> None:
        header = self.build_library("clash", """\
            inl struct Point { x int; }
            inl struct Stamp { new int; new_ int; unix i64; Point Point; other [#2][#3]Point; }
            exported func double(n int) int { 2 * n }
            exported func total(items ReadOnlySpan<int>, items_length int) int {
              items.sum() + items_length
            }
            exported func second(Point Point, stamp Stamp, last Point) int { stamp.new_ }
            """)
        self.assertIn('int32_t double_(int32_t n) __asm__("double");', header)
        self.assert_client_succeeds("""\
            #include "libclash.h"
            int main(void) {
              static Stamp stamp;
              stamp.new_ = 5;
              stamp.unix_ = stamp.new_2 = stamp.other[1][2].x = 1;
              return second(stamp.Point_, stamp, stamp.Point_) != 5 || double_(4) != 8 ||
                     total(&stamp.new_, 1, 2) != 7;
            }
            """, "libclash.a")

    def test_two_headers_may_have_types_in_common(self) -> None:
        for name in ("one", "two"):
            self.build_library(name, f"""\
                import stdlib.simd.*;
                inl struct Body {{ position Simd<f32, 4>; range (int, int); }}
                exported func {name}(body Body, wide readonly ref Simd<f32, 8>) f32 {{
                  body.position.sum() + wide[7]
                }}
                """)
        self.assert_client_succeeds("""\
            #include "libone.h"
            #include "libtwo.h"
            int main(void) {
              Body body = {{1, 2, 3, 4}, {0, 0}};
              Simd_f32_8 wide = {0, 0, 0, 0, 0, 0, 0, 5};
              return one(body, &wide) + two(body, &wide) != 30;
            }
            """, "libone.a", "libtwo.a")

    def test_unions_and_alignments_have_glen_s_layout(self) -> None:
        types = {"Event": "inl struct Event union { tag u8; pair [#3]u16; real f64; }",
                 "Tight": "inl struct Tight union packed { word u32; bytes [#5]u8; }",
                 "Line": "#!Align(32) inl struct Line { tag u8; }",
                 "Both": "#!Align(4) inl struct Both packed { tag u8; line Line; }",
                 "Gaps": "inl struct Gaps { a u8; gap [#0]u32; b u8; c u16; end [#0]u64; }"}
        self.build_library("shapes", "".join(
            f"{text}\nexported func of{name}(_ *{name}) int "
            f"{{ 100 * sizeof<{name}>() + alignof<{name}>() }}\n" for name, text in types.items())
            + "exported func sum(event Event, line Line, gaps Gaps) u8 {\n"
              "  u8(event.real) + line.tag + gaps.b\n}\n")
        checks = "".join(
            f"  if (of{name}(0) != 100 * sizeof({name}) + __alignof__({name})) return 1;\n"
            for name in types)
        self.assert_client_succeeds(f"""#include "libshapes.h"
            int main(void) {{
              Event event;
              Line line = {{20}};
              Gaps gaps = {{0, 3, 0}};
              event.real = 100;
              {checks}
              return sum(event, line, gaps) != 123;
            }}
            """, "libshapes.a")

    def test_function_pointers_nest_in_any_way(self) -> None:
        self.build_library("steps", """\
            type Step = extern func(int) int;
            inl struct Point { x int; }
            inl struct Plan { Point int; steps [#2]Step; sum extern func(Span<int>, void) Point; }
            func twice(n int) int { 2 * n }
            exported func doubler() Step { twice }
            exported func chooser() extern func() Step { doubler }
            exported func follow(plan Plan, last readonly ref Step, done extern func()) int {
              unsafe {
                done();
                numbers = [plan.steps[0](1), plan.steps[1](10)];
                step = last;
                return step(plan.sum(ref numbers, block { }).x);
              }
            }
            """)
        self.assert_client_succeeds("""\
            #include "libsteps.h"
            static int calls;
            static void done(void) { ++calls; }
            static int32_t negate(int32_t n) { return -n; }
            static Point sum(int32_t* items, int32_t count) {
              Point total = {items[0] + items[count - 1]};
              return total;
            }
            int main(void) {
              Plan plan = {0, {negate, doubler()}, sum};
              int32_t (*const last)(int32_t) = chooser()();
              return follow(plan, &last, done) != 38 || calls != 1;
            }
            """, "libsteps.a")

    def test_a_handle_is_a_pointer_to_an_undefined_struct(self) -> None:
        header = self.build_library("notes", """\
            struct Notes { lines List<str>; }
            inl struct Book { number u8; notes Handle<Notes>; }
            exported func newNotes() Handle<Notes> { handle(Notes([])) }
            exported func note(book Book) { book.notes.with(n => n.lines.add(str(book.number))); }
            exported func finish(notes Handle<Notes>) int { notes.take().lines.len() }
            """)
        self.assertIn("Handle_Notes* newNotes(void);", header)
        self.assertNotIn("struct Handle_Notes {", header)
        self.assert_client_succeeds("""\
            #include "libnotes.h"
            int main(void) {
              void* context = newNotes();
              Book book = {7, (Handle_Notes*)context};
              note(book);
              note(book);
              return finish(book.notes) != 2;
            }
            """, "libnotes.a")

    def test_types_without_end_are_refused(self) -> None:
        for larger in ("*T", "(T, T)"):
            self.write("nest.glen", f"""
                inl struct Nest<T> {{ n int; inner *Nest<{larger}>; }}
                exported func depth(_ *Nest<int>) {{ }}
                """)
            outcome = self.compiler.invoke_confined("build", "nest.glen", "--lib",
                                                    folder=self.folder)
            self.assert_refused(outcome, "instances of `Nest`")
            self.assertEqual(self.file_names(), ["nest.glen"])
