"""What holds for all the packages of the standard library together."""
import ctypes

from command.fixture import HELLO, CommandTest
from harness.layout import PROJECT

# No import names it: a `.vale` file brings it in.
DIALECT = PROJECT / "stdlib/vale/dialect"
FOLDERS = sorted({path.parent for path in (PROJECT / "stdlib").glob("*/**/*.glen")} - {DIALECT})
IMPORTS = "".join(f"import {'.'.join(folder.relative_to(PROJECT).parts)}.*;\n"
                  for folder in FOLDERS)
WIDTH_LIBRARY = """\
    import stdlib.unicode.*;
    exported func width(code int) int { fromChar(code).displayWidth() }
    """


class WholeLibraryTest(CommandTest):
    def test_every_function_compiles(self) -> None:
        self.glen("check", self.write("all.vale", IMPORTS + HELLO),
                  "--check-library").expect_status(0)

    def test_an_import_adds_nothing_to_a_program_that_does_not_use_it(self) -> None:
        plain = self.build(self.write("plain.glen", HELLO))
        laden = self.build(self.write("laden.glen", IMPORTS + HELLO))
        self.assertEqual(laden.stat().st_size, plain.stat().st_size)

    def test_a_shared_library_keeps_utf8proc_to_itself(self) -> None:
        source = self.write("width.glen", WIDTH_LIBRARY)
        self.glen("build", source, "--lib", "-o", "libwidth.so").expect_status(0)
        library = ctypes.CDLL(str(self.folder / "libwidth.so"))
        self.assertEqual(library.width(ord("日")), 2)
        self.assertFalse(hasattr(library, "utf8proc_charwidth"))
