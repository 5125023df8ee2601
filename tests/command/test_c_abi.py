"""Glen and clang agree on how random signatures pass their values, in both directions."""
import os

from command.fixture import CommandTest
from command.signature_programs import c_half, describe, expected_notes, glen_half
from command.signatures import SignatureGenerator
from harness.compiler import CLANG, OPTIMIZATION_LEVELS
from harness.failure import expect_text
from harness.process import output_of

SEED = int(os.environ.get("GLEN_TEST_SEED", "1"))
SIGNATURE_COUNT = 200


class CallingConventionTest(CommandTest):
    def test_every_value_arrives(self) -> None:
        generator = SignatureGenerator(SEED)
        signatures = [generator.signature(number) for number in range(SIGNATURE_COUNT)]
        source = self.write("calls.glen", glen_half(generator.structs, signatures))
        self.write("peer.c", c_half(generator.structs, signatures))
        output_of([CLANG, "-O2", "-Wall", "-Werror", "-c", "peer.c"], folder=self.folder)

        for level in OPTIMIZATION_LEVELS:
            notes = output_of([self.build(source, self.folder / "peer.o", level)])
            for signature in signatures:
                expected = expected_notes(signature)
                expect_text(f"what {describe(signature)} passed at {level} with seed {SEED}",
                            expected, notes[:len(expected)])
                notes = notes[len(expected):]
