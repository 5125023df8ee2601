"""Regions are inferred, then erased, so they never multiply a function."""
from command.fixture import CommandTest
from harness.layout import TESTS
from harness.reports import count_instances

# `postage` is called by ten exported functions, by pure `roundTrip` and by impure `repack`.
PROGRAM = TESTS / "run/first/helper_exists_once.glen"
REGION = r"\w'"


class ErasureTest(CommandTest):
    def dump(self, stage: str, *options: str) -> str:
        return self.glen("build", PROGRAM, "-O0", "--emit", stage, *options).expect_status(0).stdout

    def test_a_function_is_emitted_once_for_all_its_callers(self) -> None:
        self.assertEqual(count_instances(self.dump("llvm"), "postage"), 1)

    def test_the_regions_dump_spells_out_what_was_inferred(self) -> None:
        self.assertNotRegex(PROGRAM.read_text(), REGION)
        dump = self.dump("regions", "--only", "roundTrip")
        self.assertRegex(dump, r"\w' imm")
        self.assertRegex(dump, r"\w' rw")
        self.assertRegex(dump, r"&\w+'Parcel")

    def test_later_dumps_hold_no_region(self) -> None:
        for stage in ("erased", "mono"):
            with self.subTest(stage):
                dump = self.dump(stage, "--only", "roundTrip")
                self.assertIn("postage", dump)
                self.assertNotRegex(dump, REGION)

    def test_every_stage_dumps_only_the_functions_that_match(self) -> None:
        for stage in ("ast", "typed", "regions", "erased", "mono", "lowered", "llvm", "llvm-opt",
                      "asm"):
            with self.subTest(stage):
                dump = self.dump(stage, "--only", "zone1*")
                self.assertIn("zone10", dump)
                self.assertNotIn("zone2", dump)
