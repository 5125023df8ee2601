"""Every Glen program among the benchmarks prints the right output. Nothing is timed."""
import contextlib
import io

from bench import editor_time, rewrites
from bench.compile_time import build_commands
from bench.generated_application import TEMPLATES, application
from bench.generated_program import large_program
from bench.library_time import LIBRARY, SMALL_REPEATS, SMALL_SIZE, sample, small_checksums
from bench.package_time import CASES, PACKAGES, build_peer, compare
from bench.purity import write_variants
from bench.run_time import parser_loop_allocations
from bench.sources import write_sources
from bench.table import Comparison
from bench.toolchains import build_glen
from bench.workload import all_workloads, workloads_of
from command.fixture import CommandTest
from harness.compiler import OPTIMIZATION_LEVELS, SELF_CHECKS
from harness.process import output_of


class BenchmarkTest(CommandTest):
    def test_workloads(self) -> None:
        for workload in all_workloads():
            for level in OPTIMIZATION_LEVELS:
                with self.subTest(workload.name, level=level):
                    source, output = workload.folder / "main.glen", self.folder / "glen"
                    program = build_glen(self.compiler, source, output, level, *SELF_CHECKS)
                    workload.small.check(program)

    def test_pure_changes_no_output(self) -> None:
        for name, workload in workloads_of("regions").items():
            with self.subTest(name):
                workload.small.check([self.build(write_variants(workload, self.folder)["impure"])])

    def test_a_rewrite_changes_no_output(self) -> None:
        for name, workload in rewrites.REWRITTEN.items():
            for variant, source in rewrites.write_variants(workload, self.folder).items():
                with self.subTest(name, variant=variant):
                    workload.small.check([self.build(source)])

    def test_the_zero_copy_parser_allocates_nothing_in_its_loop(self) -> None:
        self.assertEqual(parser_loop_allocations(self.compiler), 0)

    def test_the_server_answers_what_the_editor_suite_asks(self) -> None:
        for name, action in editor_time.ACTIONS.items():
            with self.subTest(name):
                editor_time.sample(self.compiler, action, lines=400, rounds=1)

    def test_library_cases(self) -> None:
        program = [self.build(LIBRARY / "main.glen", "--check-leaks")]
        for case, checksum in small_checksums().items():
            with self.subTest(case):
                actual = sample(program, case, SMALL_SIZE, SMALL_REPEATS).checksum
                self.assertEqual(actual, checksum)

    def test_package_cases_agree_with_their_peers(self) -> None:
        programs = {"Glen": [self.build(PACKAGES / "main.glen", "--check-leaks", "-O0")],
                    "C++": build_peer(self.folder, "peer", "-DSTRICT_JSON", "-O0")}
        for name in CASES:
            with self.subTest(name):
                samples = compare(programs, name, size=300, repeats=2, rounds=1)
                self.assertNotEqual(samples["Glen"].checksum, "0")

    def test_the_generated_program_agrees_with_its_c_twin(self) -> None:
        write_sources(self.folder, large_program(glen_lines=1000))
        commands = build_commands(self.compiler, self.folder, level=2)
        for name in ("Glen", "clang"):
            output_of(commands[name])
        self.assertEqual(output_of([self.folder / "Glen"]), output_of([self.folder / "clang"]))

    def test_the_generated_application_prints_what_its_rust_twin_did(self) -> None:
        write_sources(self.folder, application(glen_lines=250))
        expected = (TEMPLATES / "expected-small.txt").read_text()
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                program = self.build(self.folder / "main.glen", level, "--check-leaks")
                self.assertEqual(output_of([program]), expected)

    def test_a_summary_gives_the_mean_and_median_of_each_peer_that_took_part(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            table = Comparison(("C", "Rust"))
            for label, seconds in {"slow": 0.5, "level": 1.0, "outlier": 16.0}.items():
                table.add(label, {"Glen": 1.0, "C": seconds})
            table.summarize()
            table.summarize(without=["outlier"])
        summary = [" ".join(line.split()) for line in output.getvalue().splitlines()[4:]]
        self.assertEqual(summary, [
            "geometric mean 2.00x -", "median 1.00x -", "worst 0.50x -",
            "without outlier:", "geometric mean 0.71x -", "median 0.75x -"])
