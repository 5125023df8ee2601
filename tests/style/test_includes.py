"""No stage of the compiler includes a later one, and only the backend sees LLVM's IR."""
from command.fixture import CommandTest
from harness.layout import PROJECT
from style.includes import LLVM_IR_HEADERS, Sources

STAGES = """
    function(glen_stage stage)
    endfunction()
    glen_stage(syntax)
    # glen_stage(old)
    glen_stage(sema glen_syntax)
    glen_stage(
      backend glen_sema)
    glen_stage(driver glen_backend)
    """


class CompilerTest(CommandTest):
    def test_includes_follow_the_order_of_the_stages(self) -> None:
        self.assertEqual(list(Sources(PROJECT / "compiler").faults()), [])


class LintTest(CommandTest):
    """Tries the lint on a small compiler, which starts out with no fault."""

    def setUp(self) -> None:
        super().setUp()
        self.write("compiler/CMakeLists.txt", STAGES)
        self.source("syntax/tree.h", "llvm/ADT/StringRef.h", "llvm/TargetParser/Host.h")
        self.source("sema/check/call.h", "syntax/tree.h")
        self.source("backend/emit/emitter.h", "sema/check/call.h", "llvm/IR/Module.h")
        self.source("backend/backend.h", "syntax/tree.h")
        self.source("driver/main.cpp", "backend/backend.h")

    def source(self, name: str, *headers: str) -> None:
        self.write(f"compiler/{name}", "".join(f'#include "{header}"\n' for header in headers))

    def assert_faults(self, *faults: str) -> None:
        self.assertEqual(tuple(Sources(self.folder / "compiler").faults()), faults)

    def test_the_backend_may_see_llvm(self) -> None:
        self.assert_faults()

    def test_a_later_stage_however_it_is_spelled(self) -> None:
        for header in ("sema/check/call.h", "../sema/check/call.h", "compiler/sema/check/call.h"):
            with self.subTest(header):
                self.source("syntax/lexer.cpp", "syntax/tree.h", header)
                self.assert_faults(f"syntax/lexer.cpp:2: {header} belongs to a later stage")

    def test_a_later_stage_from_a_sub_folder_in_angle_brackets(self) -> None:
        self.write("compiler/sema/check/call.cpp", "#  include <backend/backend.h>\n")
        self.assert_faults("sema/check/call.cpp:1: backend/backend.h belongs to a later stage")

    def test_llvm_ir_outside_the_backend(self) -> None:
        for header in (f"{folder}Any.h" for folder in LLVM_IR_HEADERS):
            with self.subTest(header):
                self.source("sema/fold.cpp", header)
                self.assert_faults(f"sema/fold.cpp:1: {header} shows LLVM's IR outside the backend")

    def test_llvm_ir_through_headers_of_the_backend(self) -> None:
        self.source("backend/backend.h", "backend/backend.h", "backend/emit/emitter.h")
        self.assert_faults(
            "driver/main.cpp:1: backend/backend.h shows LLVM's IR outside the backend")

    def test_a_folder_that_is_no_stage(self) -> None:
        self.source("old/pass.cpp")
        self.assert_faults("old/: no glen_stage call names this folder")

    def test_a_file_in_no_stage(self) -> None:
        self.source("everything.h", "backend/backend.h")
        self.assert_faults("everything.h: this file is in no stage")
