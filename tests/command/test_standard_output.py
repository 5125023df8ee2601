"""Output arrives in order, and only where it belongs.

A program whose standard output cannot be written neither goes on nor claims success.
"""
import os
import signal

from command.fixture import HELLO, CommandTest
from harness.process import Word, output_of, run

ENDLESS = 'exported func main() { while true { println("yes"); } }\n'
EXITS_EARLY = 'exported func main() { println("hello"); exit(0); }\n'
CALLS_C = """\
    extern func abs(n int) int;
    exported func main() { println(abs(args().len())); }
    """
WARNS_WHILE_WRITING = """\
    import stdlib.io.*;
    func save() Result<void, Error> {
      file = createFile("data.txt")?;
      eprintln("a warning");
      file.write("the data\\n")?;
      return close(file);
    }
    exported func status() int { if save().isOk() { 0 } else { 1 } }
    """


class StandardOutputTest(CommandTest):
    def test_a_closed_pipe_ends_the_program_quietly(self) -> None:
        program = str(self.build(self.write("endless.glen", ENDLESS)))
        # A parent may hand down SIGPIPE ignored, and then the write fails instead.
        for command in ([program], ["sh", "-c", 'trap "" PIPE; exec "$0"', program]):
            reader, writer = os.pipe()
            os.close(reader)
            with self.subTest(command), open(writer, "wb") as pipe:
                outcome = run(command, stdout=pipe)
                self.assertIn(outcome.status, (-signal.SIGPIPE, 128 + signal.SIGPIPE))
                self.assertEqual(outcome.stderr, "")

    def test_a_full_device_is_reported(self) -> None:
        for name, text in (("returns", HELLO), ("exits", EXITS_EARLY), ("endless", ENDLESS),
                           ("calls_c", CALLS_C)):
            with self.subTest(name), open("/dev/full", "wb") as full:
                outcome = run([self.build(self.write(f"{name}.glen", text))], stdout=full)
                self.assertGreater(outcome.status, 0)
                self.assertIn("No space left on device", outcome.stderr)

    def test_glen_and_c_print_in_order(self) -> None:
        self.write("main.glen", """\
            extern func buffered(n int);
            extern func flushed(n int);
            exported func last() { println("last"); }
            exported func main() {
              foreach i in 0..3000 {
                print("{i} ");
                if i % 1000 == 0 { flushed(i); } else { buffered(i); }
              }
              eprintln("warning");
            }
            """)
        peer = self.write("peer.c", """\
            #include <stdio.h>
            void last(void);
            void buffered(int n) { printf("%d\\n", n); }
            void flushed(int n) { buffered(n); fflush(stdout); }
            __attribute__((constructor)) static void begin(void) { puts("first"); }
            __attribute__((destructor)) static void end(void) { last(); }
            """)
        program = self.build(self.folder / "main.glen", peer)
        lines = "".join(f"{i} {i}\n" for i in range(3000))
        self.assertEqual(output_of(["sh", "-c", '"$0" 2>&1', program]),
                         f"first\n{lines}warning\nlast\n")


class ClosedStreamTest(CommandTest):
    def assert_keeps_its_data(self, *command: Word) -> None:
        for closings in ("2>&-", "<&- >&- 2>&-"):
            with self.subTest(command, closings=closings):
                output_of(["sh", "-c", f'exec "$@" {closings}', "sh", *command], folder=self.folder)
                data = self.folder / "data.txt"
                self.assertEqual(data.read_text(), "the data\n")
                data.unlink()

    def test_a_program_s_file_does_not_take_its_place(self) -> None:
        source = self.write(
            "main.glen", WARNS_WHILE_WRITING + "exported func main() { exit(status()); }\n")
        self.assert_keeps_its_data(self.build(source))
        self.assert_keeps_its_data(self.compiler.binary, "run", source)

    def test_a_library_s_file_does_not_take_its_place(self) -> None:
        self.glen("build", self.write("saver.glen", WARNS_WHILE_WRITING), "--lib").expect_status(0)
        self.write("host.c", '#include "libsaver.h"\nint main(void) { return status(); }\n')
        output_of(["cc", "host.c", "libsaver.a", "-o", "host"], folder=self.folder)
        self.assert_keeps_its_data("./host")

    def test_a_file_that_c_opens_early_does_not_take_its_place(self) -> None:
        peer = self.write("peer.c", """\
            #include <stdio.h>
            __attribute__((constructor)) static void begin(void) {
              fputs("the data\\n", fopen("data.txt", "w"));
            }
            """)
        source = self.write("main.glen", 'exported func main() { eprintln("a warning"); }\n')
        self.assert_keeps_its_data(self.build(source, peer))

    def test_to_print_to_it_still_fails(self) -> None:
        source = self.write("hello.glen", HELLO)
        commands: list[list[Word]] = [[self.build(source)], [self.compiler.binary, "run", source]]
        for command in commands:
            with self.subTest(command):
                outcome = run(["sh", "-c", 'exec "$@" >&-', "sh", *command]).expect_status(1)
                self.assertIn("cannot write to standard output: Bad file", outcome.stderr)
