"""`glen bind` on real headers agrees with gcc, which has no part in it."""
import re

from command.binding_probes import Probes
from command.fixture import PROGRAMS, CommandTest
from harness.failure import expect_text
from harness.process import output_of

LEAST_SHARE = 0.98
# C names this struct only by a typedef that has another alignment.
NAMELESS_IN_C = {"struct___pthread_unwind_buf_t"}
LIBC = """
    alloca.h arpa/inet.h ctype.h dirent.h dlfcn.h errno.h fcntl.h locale.h netdb.h netinet/in.h
    netinet/ip.h poll.h pthread.h sched.h signal.h stdio.h stdlib.h string.h strings.h sys/epoll.h
    sys/mman.h sys/resource.h sys/select.h sys/socket.h sys/stat.h sys/time.h sys/wait.h termios.h
    time.h unistd.h""".split()


class LibraryTest(CommandTest):
    def bind_and_compare(self, *headers: str) -> str:
        """Gives what the command printed."""
        report = self.glen("bind", *headers, "-o", "bound").expect_status(0).stdout
        self.assertEqual(self.glen("check", "bound").expect_status(0).stderr, "")
        self.bindings = (self.folder / "bound/bindings.glen").read_text()
        includes = "".join(f"#include <{header}>\n" for header in headers)
        self.write("includes.c", includes)
        probes = Probes(self.bindings, self.gcc("-E", "-P", "includes.c"))
        self.assertEqual(probes.unchecked_structs() - NAMELESS_IN_C, set())
        self.write("probe.c", probes.c_program(includes))
        self.gcc("probe.c", "-o", "in_c")
        in_glen = self.build(self.write("in_glen.glen", probes.glen_program()), "-O0")
        expect_text("the layouts", output_of([self.folder / "in_c"]), output_of([in_glen]))
        return report

    def gcc(self, *words: str) -> str:
        # gcc 12 aligns a wide vector only as far as the processor that it compiles for needs.
        return output_of(["gcc", "-w", "-mavx", *words], folder=self.folder)

    def unbound_functions(self, path_part: str) -> tuple[set[str], int]:
        """Of those that gcc finds in files with `path_part` in their paths; and their total."""
        self.gcc("-fsyntax-only", "-aux-info", "prototypes", "includes.c")
        pattern = rf"^/\* \S*{re.escape(path_part)}\S* \*/ .*?(\w+) \((?!\*)"
        declared = set(re.findall(pattern, (self.folder / "prototypes").read_text(), re.MULTILINE))
        return declared - set(re.findall(r"extern func (\w+)\(", self.bindings)), len(declared)

    def assert_binds(self, headers: list[str], path_part: str, least_count: int) -> None:
        report = self.bind_and_compare(*headers)
        unbound, count = self.unbound_functions(path_part)
        self.assertGreaterEqual(count, least_count)
        self.assertGreaterEqual(1 - len(unbound) / count, LEAST_SHARE, unbound)
        self.assertEqual({name for name in unbound if f"left out `{name}`" not in report}, set())

    def test_zlib(self) -> None:
        self.assert_binds(["zlib.h"], "/zlib.h", 80)

    def test_sqlite(self) -> None:
        self.assert_binds(["sqlite3.h"], "/sqlite3.h", 280)

    def test_sdl(self) -> None:
        self.assert_binds(["SDL2/SDL.h"], "/SDL2/", 800)

    def test_libc(self) -> None:
        self.assert_binds(LIBC, "/usr/include/", 750)

    def test_maths_lacks_only_what_has_a_long_double(self) -> None:
        report = self.glen("bind", "math.h", "-o", "m").expect_status(0).stdout
        reasons = set(re.findall(r"^left out `\w+`: (.*)", report, re.MULTILINE))
        self.assertEqual({reason for reason in reasons if "macro" not in reason},
                         {"Glen has no `long double`", "Glen has no global variables"})

    def test_awkward_layouts(self) -> None:
        self.bind_and_compare(str(PROGRAMS / "bind/layouts.h"))
