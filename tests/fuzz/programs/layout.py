"""Turns the unbroken text of expanded rules into lines."""
import re

_HOISTED = re.compile("⟦([^⟦⟧]*)⟧")
# A string, a brace that ends a line or starts one, or the end of a statement.
_LINE_BREAKS = re.compile(r'("[^"]*")|([{;])|(\})(?= *(?:else|[-+%),;.\[]))|(\})')


def lines_of(text: str) -> list[str]:
    """One statement a line, without indentation, and with declarations at the top level."""
    broken = _LINE_BREAKS.sub(_break_line, _hoist_declarations(text))
    lines = (" ".join(line.split()) for line in broken.splitlines())
    return [line for line in lines if line]


def _hoist_declarations(text: str) -> str:
    declarations = []
    while innermost := _HOISTED.findall(text):
        declarations += innermost
        text = _HOISTED.sub("", text)
    return "".join(declarations) + text


def _break_line(match: re.Match[str]) -> str:
    string, last, continued_brace, _ = match.groups()
    return string or (f"{last}\n" if last else "\n}" if continued_brace else "\n}\n")
