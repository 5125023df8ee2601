"""The files of a generated program, and the templates that they are made from."""
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template

# Each file's text, by its path within the program's folder.
Sources = Mapping[str, str]


def write_sources(folder: Path, sources: Sources) -> None:
    for name, text in sources.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def read_sections(template: Path) -> dict[str, Template]:
    """A section starts with a line `//-- NAME`."""
    _, *parts = re.split(r"^//-- (\w+)\n", template.read_text(), flags=re.MULTILINE)
    return {name: Template(text) for name, text in zip(parts[::2], parts[1::2])}
