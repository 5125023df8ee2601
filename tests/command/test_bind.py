"""`glen bind`: each construct of C, and each refusal."""
import re

from command.binding_probes import recorded_arguments
from command.fixture import PROGRAMS, CommandTest, spellings
from harness.compiler import CLANG
from harness.process import Outcome, Word, output_of, run


class BindTest(CommandTest):
    def bind(self, header: str, *options: Word) -> Outcome:
        return self.glen("bind", self.write("a.h", header).name, "-o", "c", *options)

    def bindings(self) -> str:
        return (self.folder / "c/bindings.glen").read_text()

    def declarations(self, header: str, *options: Word) -> str:
        self.bind(header, *options).expect_status(0)
        return re.sub(r"^(// .*)?\n", "", self.bindings(), flags=re.MULTILINE)

    def run_main(self, body: str, *inputs: Word) -> list[str]:
        self.write("main.glen", f"import c.*;\nexported func main() {{ unsafe {{\n{body}\n}} }}")
        return self.glen("run", "main.glen", "-O0", *inputs).expect_status(0).stdout.splitlines()


class ConstructTest(BindTest):
    def test_calls_reach_c(self) -> None:
        self.glen("bind", PROGRAMS / "bind/calls.h", "-o", "c").expect_status(0)
        for compiler in ("gcc", CLANG):
            output_of([compiler, "-O2", "-c", PROGRAMS / "bind/calls.c"], folder=self.folder)
            lines = self.run_main("""
                println("{newCounter(4).bump()} {after(BLUE, NEGATIVE) == GREEN} {widen(-56)}");
                println("{swap(Point(1, 2))} {negate(Either(real: 1.5)).real}");
                options = zeroed<Options>();
                set options.scale = 2;
                options.set_mode(7);
                options.set_bias(-9);
                flipped = flip(options);
                println("{flipped.scale} {flipped.mode()} {flipped.bias()}");
                println(recount(recount(zeroed())).count);
                println(apply(n => n + 1, n => n * 2, n => n - 3, 5));
                three = [1, 2, 3];
                grid = [[0, 0], [0, 40]];
                println(total(three.pointer(), 2, three.pointer(), grid.pointer()));
                println("{addAll(3, 1, 2u8, 3)} {versioned()} {old()}");
                """, "calls.o")
            self.assertEqual(
                lines, ["5 true -56", "Point(2.0, 1.0) -1.5", "-2.0 0 9", "2", "9", "45",
                        "6 2 20"])

    def test_what_c_passes_in_another_way_is_left_out_or_keeps_its_sign(self) -> None:
        self.write("odd.h", """\
            double half(x) float x; { return x / 2; }
            struct Pair { float x, y; };
            struct __attribute__((packed, aligned(4))) Word { long bits; };
            union __attribute__((transparent_union)) Either { struct Pair pair; struct Word word; };
            float first(union Either either);
            union Gapped { int : 0; double real; };
            double second(union Gapped gapped);
            int third(int __seg_fs *local);
            int fourth(void *const bytes __attribute__((pass_object_size(0))));
            enum Letter : char { NO_LETTER = -1 };
            """)
        report = self.glen("bind", "odd.h", "-o", "c").expect_status(0).stdout
        self.assertRegex(report, "`half`.*old style")
        self.assertRegex(report, "`first`.*transparent union")
        self.assertRegex(report, "`second`.*unnamed bit field")
        self.assertRegex(report, "`third`.*address space")
        self.assertRegex(report, "`fourth`.*size of an argument")
        self.assertIn("NO_LETTER Letter = -1;", (self.folder / "c/bindings.glen").read_text())

    def test_a_byte_order_that_clang_would_ignore_is_refused(self) -> None:
        self.write("wire.h",
                   'struct __attribute__((scalar_storage_order("big-endian"))) Wire { int n; };')
        self.assert_refused(self.glen("bind", "wire.h", "-o", "c"), "byte order")

    def test_macros_have_their_last_values_and_their_types(self) -> None:
        self.assertEqual(self.declarations(r"""
            #define GUARD
            #define SHIFT(n) (1u << (n))
            #define MASK (SHIFT(31) | LATER)
            #define LATER 010
            #define LEAST (-9223372036854775807 - 1)
            #define MOST (~0ull)
            #define BYTE ((unsigned char)-1)
            #define LETTER 'a'
            #define TRUTH ((_Bool)2)
            #define SIZE sizeof(long)
            #define THIRD (1.0f / 3)
            #define TINY 0x1p-1074
            #define ENDLESS (-__builtin_inf())
            #define TEXT "a{b}\t\"\\" "é\n"
            #define CHANGED 1
            #undef CHANGED
            #define CHANGED 2.0
            #define GONE 1
            #undef GONE
            enum { SAME = 1, HIDDEN = 2 };
            #define SAME SAME
            #define HIDDEN 3
            """), r"""const MASK u32 = 2147483656;
const LATER int = 8;
const LEAST i64 = -9223372036854775808;
const MOST u64 = 18446744073709551615;
const BYTE u8 = 255;
const LETTER int = 97;
const TRUTH bool = true;
const SIZE u64 = 8;
const THIRD f32 = 0.33333334;
const TINY f64 = 5e-324;
const ENDLESS f64 = -1.0 / 0.0;
const TEXT str = "a\{b\}\u0009\"\\é\n";
const CHANGED f64 = 2.0;
const HIDDEN int = 3;
const SAME int = 1;
""")
        self.assertEqual(self.run_main("print(TEXT);"), ['a{b}\t"\\é'])

    def test_a_macro_that_is_no_expression_spoils_no_other(self) -> None:
        bodies = ["{", "(", "[", "}", ")", "1, 2", "1; int other", "struct {", '"open', "do {",
                  "int", "__LINE__", "__func__", "unknown", "({ 1; })", "1 / 0", "1 +", "typedef"]
        header = "".join(f"#define BAD{n} {body}\n#define GOOD{n} {n}\n"
                         for n, body in enumerate(bodies))
        self.assertEqual(self.declarations(header),
                         "".join(f"const GOOD{n} int = {n};\n" for n in range(len(bodies))))

    def test_a_function_that_is_a_macro_too_is_not_reported(self) -> None:
        report = self.bind("int twice(int);\n#define twice(n) (2 * (n))").expect_status(0).stdout
        self.assertRegex(report, r"\Awrote .* functions: 1 of 1,")

    def test_a_flexible_array_leads_to_its_elements(self) -> None:
        self.bind("struct Row { char count; int cells[]; };").expect_status(0)
        self.assertEqual(self.run_main("""
            words = [2, 10, 20];
            row = cast<Row>(words.pointer());
            println(Span(row[0].cells.pointer(), int(row[0].count)));
            """), ["[10, 20]"])

    def test_names_that_glen_cannot_use_are_changed(self) -> None:
        self.write("a.c", "int in(int a, int b) { return a - b; } int in_(void) { return 7; }")
        self.assertEqual(self.declarations("""
            #define true 1
            typedef unsigned char u8;
            typedef int str;
            struct match { int priv, priv_, in, type, a$b; u8 größe; };
            int in(int virtual, str not);
            int in_(void);
            void drop(struct match);
            int main(void);
            """), """\
const true_ int = 1;
type str_ = int;
inl struct match_ {
  priv__! int;
  priv_! int;
  in_! int;
  type! int;
  a_b! int;
  größe! u8;
}
#!Symbol(in)
extern func in__(virtual_ int, not_ str_) int;
extern func in_() int;
#!Symbol(drop)
extern func drop_(_ match_);
#!Symbol(main)
extern func main_() int;
""")
        self.assertEqual(self.run_main('println("{in__(5, 3)} {in_()}");', "a.c"), ["2 7"])

    def test_a_tag_keeps_its_name_unless_that_would_be_ambiguous(self) -> None:
        names = re.findall(r"struct (\w+)", self.declarations("""
            struct stat { int size; };
            int stat(const char*, struct stat*);
            struct wrap { int n; };
            int wrap(int);
            union other { int n; };
            typedef float other;
            typedef struct same { int n; } same;
            typedef struct { int n; } *Pointer;
            """))
        self.assertEqual(names, ["stat", "struct_wrap", "union_other", "same", "Pointer_target"])

    def test_the_prelude_s_names_may_be_bound(self) -> None:
        self.bind("""
            #define INT_MAX 5
            typedef struct { unsigned len : 3, drop : 2, u8 : 1, abs : 1; } List;
            typedef int Span, Opt, Error;
            int abs(int);
            void free(void*);
            """).expect_status(0)
        self.assertEqual(self.run_main("""
            list = zeroed<List>();
            list.set_len(9);
            list.set_drop(2);
            free(null<void>());
            println("{INT_MAX} {abs(-2)} {abs(-2.5)} {list.len()} {list.drop_()} {"ab".len()}");
            """), ["5 2 2.5 1 2 2"])

    def test_comments_stay_with_their_declarations(self) -> None:
        header = """\
            /* Of the file. */

            /**
             * Above,
             *
             *   with stars.
             */
            int above(void);
            int below(void);
            /*
              Below, as in zlib.
            */

            int bare(void);

            // A run
            // of lines.
            #define ONE 1
            #define TWO 2 /**< Beside. */
            struct Pair { int left; int right; }; // Not the fields'.
            """
        for name, spelling in spellings(header).items():
            if name in ("plain", "CRLF", "no last newline"):
                self.assertEqual(self.declarations(spelling), """\
/// A run
/// of lines.
const ONE int = 1;
/// Beside.
const TWO int = 2;
/// Not the fields'.
inl struct Pair {
  left! int;
  right! int;
}
/// Above,
///
///   with stars.
extern func above() int;
/// Below, as in zlib.
extern func below() int;
extern func bare() int;
""", name)

    def test_comments_can_be_left_out(self) -> None:
        header = "/* A */\n#define A 1\nenum {\n  B /* B */\n};\n/* f */\nint f(void);\n"
        self.assertEqual(self.declarations(header).count("///"), 3)
        self.assertEqual(self.declarations(header, "--no-comments"),
                         "const A int = 1;\nconst B int = 0;\nextern func f() int;\n")

    def test_a_comment_s_text_stays_a_comment(self) -> None:
        (self.folder / "a.h").write_bytes(
            b'\xef\xbb\xbf/* caf\xe9 \0 \x1b[0m\rconst X = 1; "{ \\\n\xe2\x80\xae*/\nint f(void);')
        self.glen("bind", "a.h", "-o", "c").expect_status(0)
        self.assertEqual(self.bindings().splitlines()[3:],
                         ['/// caf\ufffd    [0m const X = 1; "{ \\', "extern func f() int;"])

    def test_what_cannot_be_bound_is_listed_with_its_reason(self) -> None:
        cases = {
            "static inline int x(void) { return 1; }": "is `static`",
            "long double x(void);": "no `long double`",
            "void x(__int128);": "no `__int128`",
            "void x(_Complex double);": "no `_Complex double`",
            "int x();": "parameters are not declared",
            "__attribute__((ms_abi)) int x(int);": "calling convention",
            "__attribute__((returns_twice)) int x(int);": "returns twice",
            'int x(void) __asm__("x@V1");': "cannot name `x@V1`",
            'void* x(long) __asm__("alloca");': "compilers provide it",
            'int x(void) __asm__("glen_x");': "belong to the runtime",
            "struct S; void x(struct S);": "not defined",
            "struct S { long double d; }; struct S x(void);": "a field whose type Glen lacks",
            "struct S { float a; _Alignas(8) float b; }; void x(struct S);": "unusual padding",
            "struct S { float a; int : 8; }; void x(struct S);": "unnamed bit field",
            "struct S { int n; int a[]; }; void x(struct S);": "flexible array",
            "typedef double V __attribute__((vector_size(8))); void x(V);": "do not agree",
            "struct x { _Alignas(128) int n; };": "more than 64 bytes",
            "struct x { char bytes[1ul << 31]; };": "larger than",
            "typedef int x(const char*, ...);": "cannot be variadic",
            "extern int x;": "no global variables",
            "#define x(a) a": "has parameters",
            "#define x ((void*)0)": "cannot be a pointer",
            "#define x 1.0L": "no `long double`",
            '#define x L"wide"': "wider than a byte",
            r'#define x "a\0b"': "has a NUL",
            r'#define x "\xff"': "not UTF-8"}
        header = "".join(re.sub(r"\b([xSV])\b(?!@)", rf"\g<1>{number}", case) + "\n"
                         for number, case in enumerate(cases))
        report = self.bind(header).expect_status(0).stdout
        for number, reason in enumerate(cases.values()):
            for listing in (report, self.bindings()):
                self.assertRegex(listing, rf"left out `x{number}`: .*{reason}")
        self.assertNotRegex(self.bindings(), r"(func|const|type) x")


class SelectionTest(BindTest):
    def test_a_header_s_own_includes_are_bound_and_standard_ones_are_not(self) -> None:
        self.write("include/lib/more.h", "#ifdef WIDE\nuint64_t more(int[COUNT]);\n#endif\n")
        self.assertEqual(
            self.declarations("#include <stdint.h>\n#include <stdio.h>\n#include <lib/more.h>\n",
                              "-I", "include", "-DWIDE", "-D", "COUNT=2"),
            "extern func more(_ *int) u64;\n")

    def test_a_header_that_only_forwards_stands_for_what_it_includes(self) -> None:
        self.assertIn("extern func strlen(", self.declarations("#include <string.h>\n"))

    def test_the_flags_of_pkg_config_are_taken(self) -> None:
        self.assertEqual(self.declarations("#define SAFE _REENTRANT", "-pthread", "-I.", "-DA"),
                         "const SAFE int = 1;\n")

    def test_a_filter_brings_the_types_that_are_needed(self) -> None:
        self.assertEqual(self.declarations("""
            #include <stdlib.h>
            typedef enum { OFF, ON } Mode;
            typedef enum { LOW, HIGH } Level;
            struct Unused { int n; };
            void lampSet(Mode mode);
            void other(void);
            """, "--names", "lamp*", "--names", "{Level,EXIT_FAILURE}"), """\
/// Failing exit status.
const EXIT_FAILURE int = 1;
const LOW Level = 0;
const HIGH Level = 1;
type Mode = u32;
type Level = u32;
extern func lampSet(mode Mode);
""")


class CommandLineTest(BindTest):
    def test_only_its_own_file_is_replaced(self) -> None:
        mine = self.write("c/mine.glen", "func twice() int { 2 * ONE }\n")
        self.bind("#define ONE 5").expect_status(0)
        self.bind("#define ONE 1").expect_status(0)
        self.assertEqual(self.run_main("println(twice());"), ["2"])
        self.glen("fmt", "--check", "c").expect_status(0)
        before = self.bindings()
        self.assert_refused(self.bind("int broken("), "expected")
        self.assertEqual(self.bindings(), before)
        mine.rename(self.folder / "c/bindings.glen")
        self.assert_refused(self.bind("#define ONE 1"), "was not written by `glen bind`")
        self.assertEqual(self.bindings(), "func twice() int { 2 * ONE }\n")

    def test_odd_paths_work(self) -> None:
        self.write("-ä b\\/it's {1}.h", "#define ONE 1")
        self.glen("bind", "./-ä b\\/it's {1}.h", "-D", "A=\n", "-o", "x y/c").expect_status(0)
        bindings = (self.folder / "x y/c/bindings.glen").read_text()
        self.assertIn("const ONE int = 1;", bindings)
        self.assertEqual(recorded_arguments(bindings), ["./-ä b\\/it's {1}.h", "-D", "A= "])

    def test_bad_requests_are_refused_and_write_nothing(self) -> None:
        self.write("good.h", "int f(void);")
        self.write("bad.h", "int f(void);\nunknown g(void);")
        self.write("cpp.h", "namespace a { class B; }")
        self.write("empty.h", "#define GUARD\n#include <stdio.h>")
        self.write('a"b.h', "int f(void);")
        self.write("deep.h", f"int {'*' * 1500}f(void);")
        before = self.file_names()
        for words, culprit in {
                ("good.h",): "-o FOLDER",
                ("-o", "c"): "needs a C header",
                ("missing.h", "-o", "c"): "'missing.h' file not found",
                ("bad.h", "-o", "c"): "bad.h:2:1: unknown type name 'unknown'; if another header",
                ("cpp.h", "-o", "c"): "cpp.h:1:1",
                ("empty.h", "-o", "c"): "nothing to bind",
                ("deep.h", "-o", "c"): "nothing is written",
                ('a"b.h', "-o", "c"): "a quote",
                (".", "-o", "c"): "not a regular file",
                ("good.h", "-o", "bad.h"): "not a folder",
                ("good.h", "-o", "bad.h/c"): "cannot write",
                ("good.h", "-o", "c", "-I", "nowhere"): "nowhere",
                ("good.h", "-o", "c", "-D", "1"): "macro name",
                ("good.h", "-o", "c", "-D", ""): "-D",
                ("good.h", "-o", "c", "--names", "[a"): "not a glob",
                ("good.h", "-o", "c", "--names", "g*"): "matches `g*`",
                ("good.h", "-o", "c", "--lib"): "--lib"}.items():
            with self.subTest(words):
                self.assert_refused(self.glen("bind", *words), culprit)
        self.assertEqual(self.file_names(), before)

    def test_without_libclang_it_names_the_package(self) -> None:
        for library in (str(self.folder / "absent.so"), "libm.so.6"):
            self.assert_refused(run([self.compiler.binary, "bind", "zlib.h", "-o", "z"],
                                    folder=self.folder, environment={"GLEN_LIBCLANG": library}),
                                "libclang-22-dev")

    def test_the_compiler_does_not_link_libclang(self) -> None:
        self.assertNotIn("libclang", output_of(["readelf", "--dynamic", self.compiler.binary]))
