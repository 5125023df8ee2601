"""A build replaces its output wholly or not at all, and never harms a source file."""
import os
import signal
import subprocess
from pathlib import Path

from command.fixture import HELLO, UNKNOWN_NAME, CommandTest
from harness.compiler import ERROR_STATUS
from harness.process import Outcome, Word, map_on_all_cores, output_of, run

UNDEFINED_SYMBOL = "extern func definedNowhere();\nexported func main() { definedNowhere(); }\n"
ECHO = "import stdlib.io.*;\nexported func main() { print(readStdin()); }\n"

# The mount is private to the command, so what it leaves there is copied out to be looked at.
PRIVATE_MOUNTS = ("unshare", "--map-root-user", "--mount")
ON_A_SMALL_DISK = """
    mkdir -p disk after && mount -t tmpfs -o size=4k tmpfs disk || exit 125
    echo previous > "disk/$1" && mount -o "remount,$2" disk && shift 2 || exit 125
    "$@"
    status=$?
    cp -a disk/. after && exit $status
"""

# The C compiler runs in the middle of a build, so this one can pick the moment for a signal.
SIGNALLING_CC = """\
    #!/bin/sh
    exec >&- 2>&-
    kill -{signal} $PPID
    while kill -0 $PPID; do sleep 0.01; done
    """


class OutputFileTest(CommandTest):
    def test_a_build_replaces_the_previous_output(self) -> None:
        self.write("hello", "an older and much longer file\n" * 100_000)
        self.assertEqual(output_of([self.build(self.write("hello.glen", HELLO))]), "hello\n")

    def test_a_failed_build_keeps_the_previous_output(self) -> None:
        output = self.build(self.write("program.glen", HELLO))
        previous = output.read_bytes()
        for stage, text in (("checking", UNKNOWN_NAME), ("linking", UNDEFINED_SYMBOL)):
            with self.subTest(stage):
                self.write("program.glen", text)
                self.glen("build", "program.glen", "-o", output).expect_status(ERROR_STATUS)
                self.assertEqual(output.read_bytes(), previous)
                self.assertEqual(self.file_names(), ["program", "program.glen"])

    def test_an_unwritable_output_is_named(self) -> None:
        self.write("hello.glen", HELLO)
        self.write("folder/file", "")
        # Permissions would not stop root, so these paths are unwritable by their shape.
        for output in ("absent/hello", "folder/file/hello", "folder"):
            with self.subTest(output):
                self.assert_refused(self.glen("build", "hello.glen", "-o", output), output)

    def test_no_name_of_the_source_is_overwritten(self) -> None:
        source = self.write("hello.glen", HELLO)
        (self.folder / "symbolic").symlink_to(source)
        for output in ("hello.glen", "./hello.glen", str(source), "symbolic"):
            with self.subTest(output):
                outcome = self.glen("build", "hello.glen", "-o", output)
                self.assert_refused(outcome, output.rpartition("/")[2])
                self.assertEqual(source.read_text(), HELLO)

    def test_no_other_source_is_overwritten(self) -> None:
        self.write("main.glen", f"import util.*;\n{HELLO}")
        sources = {"util/one.glen": "func one() int { 1 }\n",
                   "unrelated.glen": HELLO,
                   "helper.c": "int two(void) { return 2; }\n",
                   "helper.h": "int two(void);\n"}
        for name, text in sources.items():
            self.write(name, text)
        for name, text in sources.items():
            with self.subTest(name):
                self.assert_refused(self.glen("build", "main.glen", "helper.c", "-o", name), name)
                self.assertEqual((self.folder / name).read_text(), text)

    def test_a_profile_and_a_manifest_are_inputs(self) -> None:
        self.write("main.glen", HELLO)
        self.write("settings", 'format = 1\nname = "app"\n')
        (self.folder / "glen.toml").symlink_to("settings")
        self.glen("profile", "-o", "counts").expect_status(0)
        for name in ("settings", "counts"):
            with self.subTest(name):
                before = (self.folder / name).read_bytes()
                self.assert_refused(self.glen("build", "--profile", "counts", "-o", name), name)
                self.assertEqual((self.folder / name).read_bytes(), before)


class DisturbedBuildTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("hello.glen", HELLO)

    def assert_holds_only(self, folder: Path, output: str) -> None:
        self.assertEqual({file.name: file.read_bytes() for file in folder.iterdir()},
                         {output: b"previous\n"})

    def glen_on_a_small_disk(self, output: str, mode: str, *words: Word) -> Outcome:
        """`disk/` is full with the file `output`. Afterwards it must hold just what it did."""
        if run([*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "tmpfs", self.folder]).status != 0:
            self.skipTest("this system allows no private mounts")
        script = ("sh", "-c", ON_A_SMALL_DISK, "sh", output, mode)
        outcome = run([*PRIVATE_MOUNTS, *script, self.compiler.binary, *words], folder=self.folder,
                      environment={"TMPDIR": "disk"})
        self.assert_holds_only(self.folder / "after", output)
        (self.folder / "after" / output).unlink()
        return outcome

    def assert_no_product_is_written(self, mode: str, cause: str) -> None:
        products = {"hello": (), "libhello.a": ("--lib",), "libhello.so": ("--lib",)}
        for output, options in products.items():
            with self.subTest(output):
                outcome = self.glen_on_a_small_disk(
                    output, mode, "build", "hello.glen", *options, "-o", f"disk/{output}")
                self.assert_refused(outcome, f"disk/{output}")
                self.assertIn(cause, outcome.stderr)

    def test_a_read_only_disk(self) -> None:
        self.assert_no_product_is_written("ro", "Read-only")

    def test_a_full_disk(self) -> None:
        self.assert_no_product_is_written("rw", "No space left")

    def test_a_full_temporary_folder(self) -> None:
        outcome = self.glen_on_a_small_disk("other", "rw", "run", "hello.glen")
        self.assertRegex(outcome.stdout + outcome.stderr, r"\A(hello|.*No space left.*)\n\Z")

    def test_a_limit_on_the_size_of_files(self) -> None:
        output = self.write("out/hello", "previous\n")
        for most_bytes in (100, 4096):
            with self.subTest(most_bytes):
                outcome = run(["prlimit", f"--fsize={most_bytes}", "--core=0", self.compiler.binary,
                               "build", "hello.glen", "-o", output], folder=self.folder)
                self.assertNotEqual(outcome.status, 0)
                self.assert_holds_only(output.parent, "hello")

    def test_a_signal_while_scratch_files_exist(self) -> None:
        output = self.write("out/hello", "previous\n")
        self.write("helper.c", "")
        environment = {"PATH": f"{self.folder}:{os.environ['PATH']}", "TMPDIR": "out"}
        for sent in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(sent.name):
                self.write("cc", SIGNALLING_CC.format(signal=sent.value)).chmod(0o755)
                run(["env", "--default-signal", self.compiler.binary, "build", "hello.glen",
                     "helper.c", "-o", output],
                    folder=self.folder, environment=environment).expect_status(-sent)
                self.assert_holds_only(output.parent, "hello")

    def test_builds_at_once_leave_one_whole_output(self) -> None:
        sources = [self.write(f"{number}.glen", HELLO.replace("hello", str(number)))
                   for number in range(8)]
        names = self.file_names()
        output = self.folder / "shared"
        map_on_all_cores(lambda source: self.compiler.build(source, output), sources)
        self.assertIn(int(output_of([output])), range(8))
        self.assertEqual(self.file_names(), [*names, "shared"])

    def test_a_program_is_rebuilt_while_it_runs(self) -> None:
        program = self.build(self.write("echo.glen", ECHO))
        with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
            self.compiler.build(self.folder / "hello.glen", program)
            self.assertEqual(running.communicate(b"still the old one")[0], b"still the old one")
        self.assertEqual(output_of([program]), "hello\n")
        self.assertEqual(self.file_names(), ["echo", "echo.glen", "hello.glen"])
