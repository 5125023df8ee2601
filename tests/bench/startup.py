"""The size of hello world, and the time from its start to its exit, beside C's."""
from bench.table import print_row, ratio
from bench.timing import race, spawn_seconds
from harness.compiler import CLANG, Compiler
from harness.failure import expect_text
from harness.layout import EXAMPLES
from harness.process import output_of, scratch_folder

NAMES = ["hello"]
HELLO_IN_C = '#include <stdio.h>\nint main(void) { puts("Hello, world!"); }\n'
ROUNDS = 1000


def measure(compiler: Compiler, _names: list[str]) -> None:
    """Both are built as their compilers' defaults have it: linked dynamically, and not stripped."""
    with scratch_folder() as scratch:
        glen, c, c_source = scratch / "glen", scratch / "c", scratch / "hello.c"
        compiler.build(EXAMPLES / "hello.glen", glen)
        c_source.write_text(HELLO_IN_C)
        output_of([CLANG, "-O2", c_source, "-o", c])
        expect_text("the greeting", output_of([c]), output_of([glen]))
        sizes = [program.stat().st_size for program in (glen, c)]
        seconds = list(race({"Glen": [glen], "C": [c]}, ROUNDS, clock=spawn_seconds).values())
    print_row("", "Glen", "C", "C / Glen")
    print_row("size", *(f"{size:,} B" for size in sizes), ratio(sizes[1] / sizes[0]))
    print_row("start to exit", *(f"{time * 1e6:.0f} us" for time in seconds),
              ratio(seconds[1] / seconds[0]))
