"""Glen calls real C libraries, and C, C++ and Python call Glen."""
import random
import sys
import zlib
from pathlib import Path

from command.fixture import PROGRAMS, CommandTest
from harness.compiler import CLANG, ERROR_STATUS, OPTIMIZATION_LEVELS
from harness.process import output_of
from harness.reports import compile_errors

CLIENT_OUTPUT = "12.0 2.5 4.0\n20 3 17\n"
CLIENT_COMPILERS = (["gcc", "-std=c99"], [CLANG, "-std=c17"], ["g++", "-std=c++20", "-xc++"])
STRICT_WARNINGS = ("-Wall", "-Wextra", "-pedantic", "-Werror")


class CallingCTest(CommandTest):
    def test_zlib_compresses_and_restores_a_file(self) -> None:
        original = random.Random(1).randbytes(1000) * 300
        (self.folder / "original").write_bytes(original)
        program = self.build(PROGRAMS / "zlib_file.glen", "-lz")

        output_of([program, "compress", "original", "packed"], folder=self.folder)
        packed = (self.folder / "packed").read_bytes()
        self.assertLess(len(packed), len(original) // 10)
        self.assertEqual(zlib.decompress(packed), original)

        output_of([program, "restore", "packed", "copy", str(len(original))], folder=self.folder)
        self.assertEqual((self.folder / "copy").read_bytes(), original)

    def test_objects_and_archives_link(self) -> None:
        self.write("answer.c", "int answer(void) { return 42; }\n")
        output_of([CLANG, "-c", "answer.c"], folder=self.folder)
        output_of(["ar", "rcs", "libanswer.a", "answer.o"], folder=self.folder)
        self.write("main.glen", """\
            extern func answer() int;
            exported func main() { println(answer()); }
            """)
        for inputs in (["answer.o"], ["libanswer.a"], ["-L.", "-lanswer"]):
            with self.subTest(inputs):
                ran = self.glen("run", "main.glen", *inputs)
                self.assertEqual(ran.expect_status(0).stdout, "42\n")

    def test_a_vector_keeps_its_alignment(self) -> None:
        peer = self.write("twice.c", """\
            #include <xmmintrin.h>
            void twice(__m128* vector) { *vector = _mm_add_ps(*vector, *vector); }
            """)
        for level in OPTIMIZATION_LEVELS:
            program = self.build(PROGRAMS / "aligned.glen", peer, level)
            self.assertEqual(output_of([program]), "24.0\n" * 4)

    def test_an_undefined_symbol_is_an_error_at_its_declaration(self) -> None:
        self.write("main.glen", """\
            extern func cos(x float) float;
            extern func definedNowhere(x float) float;
            exported func main() { println(definedNowhere(cos(1.0))); }
            """)
        message = self.glen("build", "main.glen", "-o", "out").expect_status(ERROR_STATUS).stderr
        places = [(error.file, error.line) for error in compile_errors(message)]
        self.assertEqual(places, [("main.glen", 2)])
        self.assertIn("error[name.undefined_symbol]", message)
        self.assertIn("definedNowhere", message.splitlines()[0])

    def test_a_name_that_glen_needs_from_c_cannot_be_exported(self) -> None:
        for name in ("write", "memcpy", "exit", "cos"):
            with self.subTest(name):
                self.write("main.glen", f"""\
                    exported func {name}(n int) int {{ n }}
                    exported func main() {{ println(cos(float(args().len()))); }}
                    """)
                built = self.glen("build", "main.glen", "-O0", "-o", "out")
                message = built.expect_status(ERROR_STATUS).stderr
                places = [(error.file, error.line) for error in compile_errors(message)]
                self.assertEqual(places, [("main.glen", 1)])
                self.assertIn(f"`{name}` cannot be exported", message)


class LibraryTest(CommandTest):
    def build_library(self, name: str) -> Path:
        self.glen("build", "--lib", PROGRAMS / "geometry.glen", "-o", name).expect_status(0)
        self.assertEqual(self.file_names(), sorted([name, "libgeometry.h"]))
        return self.folder / name

    def assert_clients_work(self, library: Path) -> None:
        client = self.folder / "client"
        for compiler in CLIENT_COMPILERS:
            with self.subTest(compiler):
                output_of([*compiler, *STRICT_WARNINGS, "-I", self.folder, "-o", client,
                           PROGRAMS / "geometry_client.c", "-xnone", library, "-lm"])
                self.assertEqual(output_of([client]), CLIENT_OUTPUT)

    def test_c_and_cpp_link_a_static_library(self) -> None:
        self.assert_clients_work(self.build_library("libgeometry.a"))

    def test_c_and_cpp_link_a_shared_library(self) -> None:
        self.assert_clients_work(self.build_library("libgeometry.so"))

    def test_python_calls_a_shared_library(self) -> None:
        library = self.build_library("libgeometry.so")
        printed = output_of([sys.executable, PROGRAMS / "geometry_client.py", library])
        self.assertEqual(printed, CLIENT_OUTPUT)
