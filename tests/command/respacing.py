"""Disturbs the spacing of Glen source. It splits text on its own, to be a check on the compiler."""
import random
import re
from collections.abc import Iterator

RAW_STRING = r'r"""(?s:.*?)"""(?!")|r"[^"]*"'
TOKEN = re.compile(RAW_STRING + r"""|//[^\n]*|\s+|\w+'|'(?:\\u....|\\.|[^\\\n])'|\w+|.""")
FREE_BEFORE = set(",;)]{}?")
FREE_AFTER = set(",;([{}")


def end_of_string(text: str, start: int) -> int:
    quote = '"""' if text.startswith('"""', start) else '"'
    at = start + len(quote)
    while not text.startswith(quote, at) or text.startswith('""""', at):
        if text[at] == "{" and text[at + 1] not in "\r\n":
            at = end_of_insertion(text, at)
        else:
            at += 2 if text[at] == "\\" else 1
    return at + len(quote)


def end_of_insertion(text: str, start: int) -> int:
    depth = 0
    for part in split(text, start):
        start += len(part)
        depth += {"{": 1, "}": -1}.get(part, 0)
        if depth == 0:
            break
    return start


def split(text: str, at: int = 0) -> Iterator[str]:
    """Strings, comments, words, runs of white space, and single marks."""
    while at < len(text):
        match = TOKEN.match(text, at)
        assert match
        end = end_of_string(text, at) if text[at] == '"' else match.end()
        yield text[at:end]
        at = end


def comments(text: str) -> list[str]:
    return [part.rstrip() for part in split(text) if part.startswith("//")]


def tokens(text: str) -> list[str]:
    """All but white space, comments and trailing commas."""
    parts = [part for part in split(text) if not part.isspace() and not part.startswith("//")]
    return [part for part, following in zip(parts, parts[1:] + [""])
            if part != "," or following not in (")", "]", "}", ">")]


def gaps(text: str) -> Iterator[tuple[str, str, str]]:
    """Each token or comment, after the one before it and the space between them."""
    previous = space = ""
    for part in split(text):
        if part.isspace():
            space = part
        else:
            yield previous, space, part
            previous, space = part, ""


def respace(text: str, chance: random.Random, moves_lines: bool) -> str:
    """The same program, spaced at random. With `moves_lines`, it gains comments too."""
    result = []
    for previous, space, part in gaps(text):
        is_free = part in FREE_BEFORE or previous in FREE_AFTER
        choices = ["", " ", "\t  "] if is_free else [" ", "\t", "   "] if space else [""]
        # On the line of a `}`, a name could be an infix one.
        needs_line = not moves_lines or (previous == "}" and part[0].isidentifier())
        if previous.startswith("//") or ("\n" in space and needs_line):
            choices = [space.replace("\n", " \r\n") + indent for indent in ("", "\t", "     ")]
        elif moves_lines and (is_free or (space and not part[0].isidentifier())):
            choices = choices * 8 + ["\n", "\n", "\n\n\n", " // note\n", "\n\n// note\n\n"]
        result += [chance.choice(choices), part]
    return "".join(result)
