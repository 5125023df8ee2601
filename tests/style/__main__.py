"""Formats the project's Glen source."""
import argparse
import subprocess
import sys

from harness.compiler import add_compiler_option
from style.sources import formatted_sources


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m style", description=__doc__)
    add_compiler_option(parser)
    compiler = parser.parse_args().glen
    return subprocess.call([compiler.binary, "fmt", *formatted_sources()])


if __name__ == "__main__":
    sys.exit(main())
