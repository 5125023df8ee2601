"""Whatever a C compiler would link into a program, Glen links too."""
from command.fixture import CommandTest
from harness.compiler import TRAP_STATUS
from harness.process import Word, output_of, run

CALLS_HELPER = """\
    extern func helper(x i64) i64;
    exported func main() { println(helper(255)); }
    """

# Each needs something that is in neither libc.so.6 nor libm.so.6, and has its output beside it.
HELPERS = {
    "popcount": ("long helper(long x) { return __builtin_popcountl(x); }", "8\n"),
    "int128": ("long helper(long x) { return ((__int128)x << 70) % (x + 1000003); }",
               f"{(255 << 70) % 1000258}\n"),
    "cpu": ('long helper(long x) { return x + !!__builtin_cpu_supports("sse2"); }', "256\n"),
    "complex": ("""\
        long helper(long x) { _Complex double z = x + x * 1i; return __imag__(z * z / (z + 1)); }
        """, "254\n"),
    "atexit": ("""\
        #include <stdio.h>
        #include <stdlib.h>
        static void bye(void) { puts("bye"); }
        long helper(long x) { return x + atexit(bye) + at_quick_exit(bye); }
        """, "255\nbye\n"),
    "atfork": ("""\
        #include <pthread.h>
        long helper(long x) { return x + pthread_atfork(0, 0, 0); }
        """, "255\n"),
    "section": ("""\
        __attribute__((used, section("registry"))) static long entry = 7;
        extern long __start_registry[];
        long helper(long x) { return x + __start_registry[0]; }
        """, "262\n"),
}

THROWS_AND_CATCHES = """\
    #include <iostream>
    #include <stdexcept>
    static struct Global {
      std::string name = std::string(100, 'x');
      Global() { std::cout << "constructed\\n"; }
      ~Global() { std::cout << "destroyed\\n"; }
    } global;
    [[gnu::noinline]] static void fail() {
      std::string text = global.name;
      throw std::runtime_error(text);
    }
    extern "C" long helper(long x) {
      try { fail(); } catch (const std::exception& error) { x += std::string(error.what()).size(); }
      return x;
    }
    """


class LinkingTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("main.glen", CALLS_HELPER)

    def output_with(self, *inputs: Word) -> str:
        return self.glen("run", "main.glen", *inputs).expect_status(0).stdout

    def make_shared_library(self, name: str, text: str, *options: Word) -> None:
        self.write("shared.c", text)
        (self.folder / name).parent.mkdir(exist_ok=True)
        output_of(["cc", "-shared", "-fPIC", "shared.c", "-o", name, *options], folder=self.folder)

    def test_c_has_its_support_libraries(self) -> None:
        for name, (text, output) in HELPERS.items():
            with self.subTest(name):
                self.assertEqual(self.output_with(self.write(f"{name}.c", text)), output)

    def test_a_shared_library_has_them_too(self) -> None:
        text, output = HELPERS["atexit"]
        self.write("twice.glen", """\
            extern func helper(x i64) i64;
            exported func twice(x i64) i64 { 2 * helper(x) }
            """)
        self.glen("build", "twice.glen", self.write("atexit.c", text),
                  "--lib", "-o", "libtwice.so").expect_status(0)
        self.assertEqual(self.output_with("libtwice.so"), output)

    def test_cpp_has_its_library_constructors_and_exceptions(self) -> None:
        self.write("helper.cpp", THROWS_AND_CATCHES)
        output_of(["g++", "-c", "helper.cpp"], folder=self.folder)
        versioned = output_of(["g++", "-print-file-name=libstdc++.so.6"]).strip()
        for options in (["-l", "stdc++"], ["-l", "stdc++", "-g"], [versioned]):
            with self.subTest(options):
                self.assertEqual(self.output_with("helper.o", *options),
                                 "constructed\n355\ndestroyed\n")

    def test_a_trap_has_its_call_stack_beside_c(self) -> None:
        self.write("main.glen", """\
            extern func helper(x i64) i64;
            exported func main() { println(1 / helper(0)); }
            """)
        ran = self.glen("run", "-g", "main.glen", self.write("helper.c", HELPERS["popcount"][0]))
        self.assertIn("in main at", ran.expect_status(TRAP_STATUS).stderr)

    def test_a_shared_library_is_loaded_from_where_it_was_named(self) -> None:
        for name in ("libplain.so", "libplain.so.1", "my libs/libplain.so.1.20"):
            with self.subTest(name):
                self.make_shared_library(name, "long helper(long x) { return x; }",
                                         f"-Wl,-soname,{name.split('/')[-1]}")
                self.assertEqual(self.output_with(name), "255\n")
                program = self.build(self.folder / "main.glen", self.folder / name)
                self.assertEqual(output_of([program]), "255\n")

    def test_a_shared_library_may_need_another_or_the_maths_library(self) -> None:
        self.make_shared_library("libroot.so", """\
            #include <math.h>
            long root(long x) { return cbrt(x); }
            """)
        self.make_shared_library("libouter.so", """\
            long root(long x);
            long helper(long x) { return root(x); }
            """)
        self.assertEqual(self.output_with("libouter.so", "libroot.so"), "6\n")

    def test_a_folder_with_a_colon_adds_nothing_to_the_search_for_libraries(self) -> None:
        self.make_shared_library("a:b/libplain.so", "long helper(long x) { return x; }")
        program = self.build(self.folder / "main.glen", self.folder / "a:b/libplain.so")
        self.assertEqual(output_of([program]), "255\n")
        self.assertNotIn("RUNPATH", output_of(["readelf", "--dynamic", program]))

    def test_an_object_links_where_there_is_no_c_compiler(self) -> None:
        self.write("helper.c", "long helper(long x) { return x; }")
        output_of(["cc", "-c", "helper.c"], folder=self.folder)
        ran = run([self.compiler.binary, "run", "main.glen", "helper.o"],
                  folder=self.folder, environment={"PATH": str(self.folder)})
        self.assertEqual(ran.expect_status(0).stdout, "255\n")

    def test_an_extern_may_have_the_name_of_private_data(self) -> None:
        names = ("text", "name", "sites", "elements", "value", "eternal", "helper")
        self.write("names.c", "".join(f"int {name}(int n) {{ return n + 1; }}\n" for name in names))
        self.write("main.glen", "".join(
            f"#!Symbol({name}) extern func c_{name}(n int) int;\n" for name in names) + f"""
            const STEPS ReadOnlySpan<int> = [1, 2, 3];
            #!NoInline func helper(n int) int {{ STEPS[n] }}
            exported func main() {{
              println("start");
              n = helper(args().len());
              println({" + ".join(f"c_{name}(n)" for name in names)});
            }}
            """)
        for level in ("-O0", "-O2"):
            self.assertEqual(self.output_with("names.c", level), "start\n14\n")
