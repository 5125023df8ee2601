"""Glen, gcc and clang agree on how random signatures pass their values, in both directions."""
import os
from pathlib import Path

from command.fixture import CommandTest
from command.signature_programs import c_half, describe, expected_notes, glen_half
from command.signatures import Signature, SignatureGenerator
from harness.compiler import CLANG, OPTIMIZATION_LEVELS
from harness.failure import expect_text
from harness.process import output_of

SEED = int(os.environ.get("GLEN_TEST_SEED", "1"))
SIGNATURE_COUNT = 200
C_COMPILERS = ([CLANG, "-O2"], ["gcc", "-O1"])


class CallingConventionTest(CommandTest):
    def test_every_value_arrives(self) -> None:
        generator = SignatureGenerator(SEED)
        signatures = [generator.signature(number) for number in range(SIGNATURE_COUNT)]
        source = self.write("calls.glen", glen_half(generator.structs, signatures))
        self.write("peer.c", c_half(generator.structs, signatures))
        for compiler in C_COMPILERS:
            output_of([*compiler, "-Wall", "-Werror", "-c", "peer.c"], folder=self.folder)
            for level in OPTIMIZATION_LEVELS:
                program = self.build(source, self.folder / "peer.o", level)
                self.check_notes(program, signatures, f"{compiler[0]} at {level} with seed {SEED}")

    def check_notes(self, program: Path, signatures: list[Signature], setting: str) -> None:
        notes = output_of([program])
        for signature in signatures:
            expected = expected_notes(signature)
            expect_text(f"what {describe(signature)} passed, for {setting}",
                        expected, notes[:len(expected)])
            notes = notes[len(expected):]
