"""Tries the code blocks of Markdown pages, and compares the output that they show."""
import argparse
import sys
from pathlib import Path

from harness.compiler import add_compiler_option
from manual.page import faults_of


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m manual", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE")
    arguments = parser.parse_args()
    faults = [f"{page}:{fault}" for page in arguments.pages
              for fault in faults_of(page.read_text(), arguments.glen)]
    for fault in faults:
        print(f"FAILED {fault}\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
