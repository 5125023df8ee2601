"""Formats the project's Glen source."""
import argparse
import subprocess
import sys

from harness.compiler import add_compiler_option
from style.sources import formatted_sources

parser = argparse.ArgumentParser(prog="python3 -m style", description=__doc__)
add_compiler_option(parser)
sys.exit(subprocess.call([parser.parse_args().glen.binary, "fmt", *formatted_sources()]))
