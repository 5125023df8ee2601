"""The packaged tree works wherever it is put, with nothing else on the machine but glibc."""
import re
import shutil
import unittest
from pathlib import Path

from command.fixture import HELLO, CommandTest
from harness.compiler import INSTRUMENT, TRAP_STATUS
from harness.layout import PROJECT
from harness.process import Outcome, Word, output_of, run, scratch_folder

GLIBC = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}
# Nothing of the first two is shipped, and the last only points to a version of Boost.
NOT_SHIPPED = {"libgtest-dev", "libclang-rt-22-dev", "libboost-program-options-dev"}


def files_under(folder: Path) -> list[str]:
    return sorted(output_of(["find", "-L", ".", "-type", "f"], folder=folder).splitlines())


@unittest.skipIf(INSTRUMENT, "an instrumented compiler needs its environment and other files")
class InstallTest(CommandTest):
    build_folder = CommandTest.compiler.binary.parent.parent
    tree: Path

    @classmethod
    def setUpClass(cls) -> None:
        """Packs what the .tar.gz holds, with a quicker compressor, then unpacks and moves it."""
        folder = cls.enterClassContext(scratch_folder())
        output_of(["cpack", "-G", "TZST", "-B", folder], folder=cls.build_folder)
        [archive] = folder.glob("*.tar.zst")
        output_of(["cmake", "-E", "tar", "xf", archive], folder=folder)
        shutil.rmtree(folder / "_CPack_Packages")
        unpacked = folder / archive.name.removesuffix(".tar.zst")
        cls.tree = unpacked.rename(folder / "my tööls [1]")

    def run_alone(self, *command: Word) -> Outcome:
        return run(["env", "--ignore-environment", "PATH=", *command], folder=self.folder)

    def installed(self, *words: Word) -> Outcome:
        return self.run_alone(self.tree / "bin/glen", *words)

    def test_it_builds_and_runs_a_program(self) -> None:
        self.write("hello.glen", HELLO)
        self.installed("build", "hello.glen").expect_status(0)
        self.assertEqual(self.run_alone("./hello").expect_status(0).stdout, "hello\n")

    def test_it_runs_its_own_tour_as_the_build_tree_does(self) -> None:
        tour = self.tree / "share/doc/glen/examples/tour.glen"
        self.assertEqual(self.installed("run", tour).expect_status(0).stdout,
                         self.glen("run", tour).expect_status(0).stdout)

    def test_it_works_through_symbolic_links(self) -> None:
        self.write("trap.glen", "exported func main() { List<int>().pop(); }\n")
        (self.folder / "glen").symlink_to(self.tree / "bin/glen")
        (self.folder / "bin").symlink_to(self.tree / "bin")
        for link in ("./glen", "bin/glen"):
            with self.subTest(link):
                outcome = self.run_alone(link, "run", "trap.glen").expect_status(TRAP_STATUS)
                self.assertRegex(outcome.stderr, r"\Atrap\.glen:1:\d+: trap\[bounds\]")

    def test_a_build_starts_no_program_and_reads_only_its_own_tree_and_glibc(self) -> None:
        self.write("hello.glen", HELLO)
        output_of(["strace", "--follow-forks", "--successful-only", "--trace=execve,open,openat",
                   "--strings-in-hex=non-ascii-chars", "--output=calls",
                   self.tree / "bin/glen", "build", "hello.glen"], folder=self.folder)
        calls = (self.folder / "calls").read_text()
        self.assertEqual(calls.count("execve("), 1)
        ours = (str(self.tree.parent), str(self.folder), "/proc/", "/sys/", "/dev/")
        others = {Path(path).name for path in re.findall(r'"(/[^"]*)"', calls)
                  if not path.startswith(ours)}
        self.assertEqual(others - {"ld.so.cache"}, GLIBC)

    def test_it_makes_and_runs_a_project_with_a_dependency(self) -> None:
        self.installed("new", "app").expect_status(0)
        self.installed("new", "--lib", "words").expect_status(0)
        self.write("app/main.glen",
                   'import words.*; exported func main() { print(greeting("a")); }')
        self.folder /= "app"
        self.installed("add", "words", "../words").expect_status(0)
        self.assertEqual(self.installed("run").expect_status(0).stdout, "Hello, a!")

    def test_it_has_the_licence_of_each_library_that_the_build_needs(self) -> None:
        licences = self.tree / "share/doc/glen/licences"
        texts = {path.stem: path.read_text() for path in licences.glob("*.txt")}
        packages = set(re.findall(r"[\w.+-]+-dev\b", (PROJECT / "dev").read_text()))
        for package in packages - NOT_SHIPPED - {"dpkg-dev"}:
            own = Path(f"/usr/share/doc/{package}/copyright").read_text()
            self.assertTrue(own in texts.values(), f"add {package} to cmake/Licences.cmake")
        self.assertTrue("Boost Software License" in texts["boost"])
        self.assertTrue("GCC RUNTIME LIBRARY EXCEPTION" in texts["gcc"])
        for name in set(re.findall(r"common-licenses/[\w.-]*\w", " ".join(texts.values()))):
            self.assertGreater((licences / name).stat().st_size, 0)

    def test_the_binary_is_stripped(self) -> None:
        sections = output_of(["readelf", "--sections", self.tree / "bin/glen"])
        self.assertIn(".text", sections)
        self.assertNotIn(".symtab", sections)

    def test_it_holds_all_that_the_build_tree_gives_the_compiler_and_the_manual(self) -> None:
        self.assertEqual(files_under(self.tree / "lib/glen"),
                         files_under(self.build_folder / "lib/glen"))
        self.assertIn("./docs/language.md", files_under(self.tree / "share/doc/glen"))
