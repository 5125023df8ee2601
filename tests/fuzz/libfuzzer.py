"""Runs one target for libFuzzer, with the project's own programs as its seeds.

The corpus and any input that fails stay in the folder TARGET.work, and the next run goes on from
there. To repeat a failure, give its file to the target.

With no time given, the target only tries the seeds and a few fixed mutants of each, which needs no
instrumented build.
"""
import argparse
import random
import re
import subprocess
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from fuzz.mutations import Mutator
from fuzz.seeds import ALL_FOLDERS, LONGEST_BYTES, read_seeds
from fuzz.sessions import random_session
from fuzz.tokens import Program
from fuzz.vocabulary import NUMBERS, OPERANDS, STATEMENTS, TYPES
from harness.layout import PROJECT
from harness.process import Word, scratch_folder

HANG_SECONDS = 60
TEXTS_PER_SESSION = 8
# As `limits::StackBytes`, since a target runs on the main thread.
STACK_BYTES = 512 << 20

WORD_LISTS = ("compiler/support/words.def", "compiler/syntax/punctuation.def")
ODD_CHARACTERS = "\r\t\0\ufeff\u00a0“é船🚢"


def dictionary() -> list[bytes]:
    words = [word for name in WORD_LISTS
             for word in re.findall(r'"(.+)"\)', (PROJECT / name).read_text())]
    templates = (*OPERANDS, *STATEMENTS, *TYPES)
    words += [part for template in templates for part in template.split("@") if part]
    words += [*NUMBERS, *ODD_CHARACTERS, '"""', "//", "///", "\\u"]
    return sorted({word.encode() for word in words})


def seed_inputs() -> Iterator[bytes]:
    """Comments are most of a test's bytes, so most seeds go without them."""
    for number, text in enumerate(read_seeds(ALL_FOLDERS).values()):
        yield (text if number % 8 == 0 else str(Program(text))).encode()


def fixed_mutants() -> Iterator[bytes]:
    """Each depends on its own seed alone, so a new test changes none of the others."""
    words = dictionary()
    for name, text in read_seeds(ALL_FOLDERS).items():
        dice = random.Random(name)
        program = Program(text)
        if program.statements:
            yield str(Mutator(dice, [program]).mutate(program)).encode()
        code = str(program).encode()
        cut = dice.randint(0, len(code))
        yield code[:cut]
        yield code[:cut] + dice.choice(words) + code[cut:]


def inputs_for(target: Path, texts: Iterable[bytes]) -> Iterable[bytes]:
    """A session checks its text several times, so the server gets only a share of the texts."""
    if target.name != "lsp":
        return texts
    return (random_session(text) for text in texts if zlib.crc32(text) % TEXTS_PER_SESSION == 0)


def write_inputs(folder: Path, inputs: Iterable[bytes]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number, contents in enumerate(inputs):
        (folder / str(number)).write_bytes(contents)
    return folder


def run_target(target: Path, *words: Word) -> int:
    work = target.with_suffix(".work")
    work.mkdir(exist_ok=True)
    # Leaks are found at exit. libFuzzer's own search would follow each run that interns a name.
    return subprocess.call(
        ["prlimit", f"--stack={STACK_BYTES}", target, *words, f"-artifact_prefix={work}/",
         f"-timeout={HANG_SECONDS}", "-detect_leaks=0", "-print_funcs=0", "-print_final_stats=1"])


def fuzz(target: Path, seconds: int) -> int:
    work = target.with_suffix(".work")
    corpus = write_inputs(work / "corpus", [])
    seeds = write_inputs(work / "seeds", inputs_for(target, seed_inputs()))
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in dictionary())
    (work / "dictionary").write_text("".join(f'"{word}"\n' for word in escaped))
    return run_target(target, corpus, seeds, f"-dict={work}/dictionary",
                      f"-max_len={LONGEST_BYTES}", f"-max_total_time={seconds}")


def replay(target: Path) -> int:
    with scratch_folder() as folder:
        inputs = write_inputs(folder, inputs_for(target, [*seed_inputs(), *fixed_mutants()]))
        return run_target(target, inputs, "-runs=0", "-keep_seed=1")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m fuzz.libfuzzer", description=__doc__)
    parser.add_argument("target", type=Path, help="a program in a build's fuzz/ folder")
    parser.add_argument("seconds", type=int, nargs="?", help="how long to run")
    arguments = parser.parse_args()
    target = arguments.target.resolve()
    return fuzz(target, arguments.seconds) if arguments.seconds else replay(target)


if __name__ == "__main__":
    sys.exit(main())
