"""Glen's libraries behave in any host: beside each other, unloaded, forked, and called early."""
import shutil
from pathlib import Path

from command.fixture import PROGRAMS, CommandTest
from harness.compiler import CLANG, OPTIMIZATION_LEVELS, TRAP_STATUS
from harness.process import Word, output_of, run

HOSTS = PROGRAMS / "hosts"
KINDS = (".a", ".so")
LINKERS = (["gcc"], ["gcc", "-static"], ["gcc", "-fuse-ld=gold", "-Wl,--gc-sections"],
           [CLANG, "-fuse-ld=lld"])

# `key` is hashed both when the constant is computed and when it is read.
CONSTANTS = """\
    const SQUARES = #[]int(10, i => i * i);
    const HASH = hash("key {SQUARES[1]}");
    exported func square(i int) int { if hash("key 1") == HASH { SQUARES[i] } else { -1 } }
    """
EARLY_CALLER = """\
    #include <cstdio>
    extern "C" int square(int);
    static int earliest;
    [[gnu::constructor(101)]] static void callFirst() { earliest = square(2); }
    static const int early = square(3);
    extern "C" void report() { std::printf("%d %d %d\\n", earliest, early, square(4)); }
    """


def divider(name: str, dividend: int) -> str:
    """A library whose private symbols have the names of any other's, but not their contents."""
    return f"""\
        const LABEL = "{name} {{{dividend}}}";
        #!NoInline
        func padding() str {{ "{name * 100}" }}
        exported func {name}(x int) int {{
          println("{{LABEL}} {{padding().slice(0, 3)}}");
          return {dividend} / x;
        }}
        """


class HostTest(CommandTest):
    def library(self, source: Path, kind: str, *options: Word) -> Path:
        return self.compiler.build(source, self.folder / f"lib{source.stem}{kind}",
                                   "--lib", "--verify", *options)

    def host(self, *inputs: Word, linker: list[str] = LINKERS[0]) -> Path:
        host = self.folder / "host"
        linked = run([*linker, "-I", self.folder, *inputs, "-lm", "-o", host])
        self.assertEqual(linked.expect_status(0).stderr, "")
        return host

    def output_on_workers(self, *command: Word) -> str:
        return run(command, environment={"GLEN_THREADS": "4"}).expect_status(0).stdout


class SeveralLibrariesTest(HostTest):
    def dividers(self, first_kind: str, second_kind: str) -> list[Path]:
        return [self.library(self.write("one.glen", divider("one", 100)), first_kind),
                self.library(self.write("two.glen", divider("two", 200)), second_kind)]

    def assert_each_has_its_own_data(self, *command: Word) -> None:
        ran = run(command, folder=self.folder).expect_status(TRAP_STATUS)
        self.assertEqual(ran.stdout, "one 100 one\n100\ntwo 200 two\n200\ntwo 200 two\n")
        self.assertRegex(ran.stderr, r"\A\S*two\.glen:6:\d+: trap\[division\]")

    def test_in_a_c_program(self) -> None:
        client = self.write("client.c", """\
            #include "libone.h"
            #include "libtwo.h"
            #include <stdio.h>
            int main(void) { printf("%d\\n", one(1)); printf("%d\\n", two(1)); two(0); }
            """)
        archives = self.dividers(".a", ".a")
        for linker in LINKERS:
            with self.subTest(linker):
                self.assert_each_has_its_own_data(self.host(client, *archives, linker=linker))
        for kind in KINDS:
            with self.subTest(kind):
                self.assert_each_has_its_own_data(self.host(client, *self.dividers(kind, ".so")))

    def test_in_a_glen_program(self) -> None:
        main = self.write("main.glen", """\
            extern func one(x int) int;
            extern func two(x int) int;
            exported func main() { println(one(1)); println(two(1)); println(two(0)); }
            """)
        for kind in KINDS:
            with self.subTest(kind):
                program = self.build(main, "-g", *self.dividers(kind, kind))
                self.assert_each_has_its_own_data(program)

    def test_in_another_library(self) -> None:
        outer = self.write("outer.glen", """\
            extern func one(x int) int;
            extern func two(x int) int;
            exported func both() { println(one(1)); println(two(1)); println(two(0)); }
            """)
        client = self.write("client.c", '#include "libouter.h"\nint main(void) { both(); }\n')
        static, shared = self.dividers(".a", ".so")
        for kind in KINDS:
            with self.subTest(kind):
                library = self.library(outer, kind, static, shared)
                self.assert_each_has_its_own_data(self.host(client, library, shared))

    def test_dlopen_loads_any_number(self) -> None:
        library = self.library(HOSTS / "squares.glen", ".so")
        copies = [shutil.copy(library, self.folder / f"copy{n}.so") for n in range(300)]
        self.assertEqual(output_of([self.host(HOSTS / "load_many.c"), *copies]), "300 loaded\n")


class ThreadsTest(HostTest):
    def test_a_library_survives_dlclose(self) -> None:
        archive = self.library(HOSTS / "squares.glen", ".a")
        plugin = self.folder / "plugin.so"
        output_of(["gcc", "-shared", "-Wl,--undefined=total", archive, "-o", plugin])
        host = self.host(HOSTS / "unload.c")
        for library in (self.library(HOSTS / "squares.glen", ".so"), plugin):
            with self.subTest(library.name):
                self.assertEqual(self.output_on_workers(host, library), "fine\n")

    def test_a_library_survives_fork_and_many_threads(self) -> None:
        for kind in KINDS:
            library = self.library(HOSTS / "squares.glen", kind)
            for host, output in (("fork.c", ""), ("threads.c", "fine\n")):
                with self.subTest(host, kind=kind):
                    program = self.host(HOSTS / host, library)
                    self.assertEqual(self.output_on_workers(program), output)

    def test_a_program_survives_fork(self) -> None:
        program = self.build(self.write("main.glen", """\
            extern func fork() int;
            extern func wait(status *int) int;
            func total() int { squares = parallel foreach i in 0..100 { i * i }; squares.sum() }
            exported func main() {
              foreach _ in 0..100 {
                before = total();
                if fork() == 0 { exit(total() + total() - 2 * before); }
                status = 1;
                unsafe { _ = wait(addressOf(ref status)); }
                if status != 0 { exit(1); }
              }
              println("fine");
            }
            """))
        self.assertEqual(self.output_on_workers(program), "fine\n")


class EarlyCallTest(HostTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("early.cpp", EARLY_CALLER)
        output_of(["g++", "-fPIC", "-c", "early.cpp"], folder=self.folder)
        self.early = self.folder / "early.o"

    def test_an_initializer_calls_a_library(self) -> None:
        client = self.write("client.c", "void report(void);\nint main(void) { report(); }\n")
        for kind in KINDS:
            for level in OPTIMIZATION_LEVELS:
                with self.subTest(kind, level=level):
                    library = self.library(self.write("table.glen", CONSTANTS), kind, level)
                    host = self.host(client, self.early, library)
                    self.assertEqual(output_of([host]), "4 9 16\n")

    def test_an_initializer_calls_a_program(self) -> None:
        main = self.write("main.glen", CONSTANTS + """\
            const ARGUMENT = args()[0];
            extern func report();
            exported func main() { report(); println(ARGUMENT); }
            """)
        shared = self.folder / "libearly.so"
        output_of(["gcc", "-shared", self.early, "-o", shared])
        for caller in (self.early, shared):
            with self.subTest(caller.name):
                program = self.build(main, caller, "--check-leaks")
                self.assertEqual(output_of([program, "word"]), "4 9 16\nword\n")

    def test_a_constant_calls_c_that_calls_back(self) -> None:
        source = self.write("table.glen", """\
            extern func viaC(n int) int;
            func total() int { sizes = parallel foreach i in 0..1000 { viaC(i) }; sizes.sum() }
            const TOTAL = viaC(1) + total();
            exported func digits(n int) int { "{n}".len() }
            exported func answer() int { TOTAL }
            """)
        client = self.write("client.c", """\
            #include "libtable.h"
            #include <stdio.h>
            int viaC(int n) { return digits(n); }
            int main(void) { printf("%d\\n", answer()); }
            """)
        host = self.host(client, self.library(source, ".a"))
        self.assertEqual(self.output_on_workers(host), "2891\n")


class UnwindingTest(HostTest):
    def test_a_backtrace_passes_through_glen(self) -> None:
        source = self.write("nested.glen", """\
            extern func countFrames() int;
            #!NoInline
            func inner(n int) int {
              buffer = stackalloc int[n + 10];
              set buffer[n] = countFrames();
              return buffer.sum();
            }
            #!NoInline
            func middle(n int) int { inner(n) + inner(n + 1) }
            exported func entry(n int) int { middle(n) / 2 }
            """)
        client = self.write("client.c", """\
            #include "libnested.h"
            #include <execinfo.h>
            #include <stdio.h>
            int countFrames(void) { void* frames[32]; return backtrace(frames, 32); }
            int main(void) { printf("%d\\n", entry(1) - countFrames()); }
            """)
        # Unless it is inlined, `entry` has a frame below the one that C calls.
        for level, frames in (("-O0", "4\n"), ("-O2", "3\n")):
            with self.subTest(level):
                host = self.host(client, self.library(source, ".a", level))
                self.assertEqual(output_of([host]), frames)
