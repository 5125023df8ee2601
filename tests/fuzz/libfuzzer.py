"""Runs one target for libFuzzer, with the project's own programs as its seeds.

With no time given, it makes a short run that is the same each time, and keeps nothing. Otherwise
the corpus and any input that fails stay in the folder TARGET.work, and the next run goes on from
there. To repeat a failure, give its file to the target.
"""
import argparse
import re
import subprocess
import sys
from pathlib import Path

from fuzz.seeds import ALL_FOLDERS, LONGEST_BYTES, find_seeds
from fuzz.tokens import Program
from fuzz.vocabulary import NUMBERS, OPERANDS, STATEMENTS, TYPES
from harness.layout import PROJECT
from harness.process import scratch_folder

QUICK_RUNS = 2000
HANG_SECONDS = 60
# As `limits::StackBytes`, since a target runs on the main thread.
STACK_BYTES = 512 << 20

WORD_LISTS = ("compiler/support/words.def", "compiler/syntax/punctuation.def")
ODD_CHARACTERS = "\r\t\0\ufeff\u00a0“é船🚢"


def dictionary() -> str:
    words = [word for name in WORD_LISTS
             for word in re.findall(r'"(.+)"\)', (PROJECT / name).read_text())]
    templates = (*OPERANDS, *STATEMENTS, *TYPES)
    words += [part for template in templates for part in template.split("@") if part]
    words += [*NUMBERS, *ODD_CHARACTERS, '"""', "//", "///", "\\u"]
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(set(words)))
    return "".join(f'"{word}"\n' for word in escaped)


def write_seeds(folder: Path) -> None:
    """Comments are most of a test's bytes, so most seeds go without them."""
    folder.mkdir(exist_ok=True)
    for number, file in enumerate(find_seeds(ALL_FOLDERS)):
        seed = file.read_bytes()
        if number % 8 != 0:
            seed = str(Program(seed.decode(errors="replace"))).encode()
        (folder / f"{number}.glen").write_bytes(seed)


def fuzz(target: Path, folder: Path, *options: str) -> int:
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    (folder / "dictionary").write_text(dictionary())
    write_seeds(folder / "seeds")
    # Leaks are found at exit. libFuzzer's own search would follow each run that interns a name.
    return subprocess.call(
        ["prlimit", f"--stack={STACK_BYTES}", target, "corpus", "seeds", "-dict=dictionary",
         f"-max_len={LONGEST_BYTES}", f"-timeout={HANG_SECONDS}", "-print_final_stats=1",
         "-print_funcs=0", "-detect_leaks=0", *options], cwd=folder)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m fuzz.libfuzzer", description=__doc__)
    parser.add_argument("target", type=Path, help="a program in a build's fuzz/ folder")
    parser.add_argument("seconds", type=int, nargs="?", help="how long to run")
    arguments = parser.parse_args()
    target = arguments.target.resolve()
    if arguments.seconds:
        return fuzz(target, target.with_suffix(".work"), f"-max_total_time={arguments.seconds}")
    with scratch_folder() as folder:
        # A plain build reports no coverage, so libFuzzer would find no seed worth keeping.
        return fuzz(target, folder, "-seed=1", f"-runs={QUICK_RUNS}", "-keep_seed=1", "-reload=0",
                    f"-artifact_prefix={target}-")


if __name__ == "__main__":
    sys.exit(main())
