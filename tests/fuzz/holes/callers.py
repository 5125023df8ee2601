"""Writes a `main` that calls a function, with arguments made up from the types of its parameters.

Like `tokens.py` it only guesses. A wrong guess gives a program that `check` rejects.
"""
import itertools
import re

DEEPEST_VALUE = 4

_REGION = re.compile(r"\b\w+'(?: (?:imm|rw)\b)?,? ?")
_MODIFIERS = re.compile(r"^(?:scoped |readonly )+")
_STRUCT = re.compile(r"\bstruct (\w+)[^{]*\{([^}]*)\}")
_HEAD = re.compile(r"\bfunc (\w+)(?:<.*?>)?\((.*?)\) *([^{]*)\{", re.DOTALL)
_APPLIED = re.compile(r"(\w+)<(.+)>")
_ARRAY = re.compile(r"\[(#\d+)?\](.+)")
_LITERALS = {"bool": "true", "str": '"text {1}"', "float": "1.5", "int": "1", "T": "1"}
_NUMBER_TYPE = re.compile(r"[iuf]\d+")


class NoValue(Exception):
    """No value of the type can be made up."""


def main_calling(function: str, declarations: str) -> str:
    """The result is read afterwards, if it is a view, in case its memory is gone."""
    head = _HEAD.search(_REGION.sub("", function))
    if not head:
        raise NoValue
    name, parameters, result = head.groups()
    maker = _ValueMaker(declarations)
    arguments = [maker.value_of(each.partition(" ")[2]) for each in _split_list(parameters)]
    call = f"{name}({', '.join(arguments)})"
    if "Span<" in result:
        call = f"seen = {call}[0]"
    elif result.startswith(("ref ", "readonly ref ")):
        call = f"seen = {call}"
    return "exported func main() {\n" + "".join(maker.locals) + f"{call};\n}}\n"


def _split_list(text: str) -> list[str]:
    """At the commas that no brackets enclose."""
    parts = [""]
    depth = 0
    for character in text:
        depth += (character in "(<[") - (character in ")>]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


class _ValueMaker:
    def __init__(self, declarations: str) -> None:
        self.fields = {name: [field.split(None, 1)[1] for field in body.split(";") if field.strip()]
                       for name, body in _STRUCT.findall(_REGION.sub("", declarations))}
        # Statements that declare what the values point to.
        self.locals: list[str] = []
        self.numbers = itertools.count()

    def value_of(self, type_text: str, depth: int = 0) -> str:
        text = _MODIFIERS.sub("", type_text.strip()).removesuffix("<>")
        if depth > DEEPEST_VALUE:
            raise NoValue
        for prefix in ("&&", "&", "ref "):
            if text.startswith(prefix):
                return prefix + self._local(self.value_of(text.removeprefix(prefix), depth + 1))
        if text.startswith("'"):
            return "'" + self.value_of(text[1:], depth + 1)
        if array := _ARRAY.fullmatch(text):
            element = self.value_of(array[2], depth + 1)
            return f"[{array[1]}](_ => {element})" if array[1] else f"{text}(4, _ => {element})"
        if applied := _APPLIED.fullmatch(text):
            return self._generic_value(applied[1], applied[2], depth + 1)
        return self._named_value(text, depth + 1)

    def _generic_value(self, name: str, argument: str, depth: int) -> str:
        if name in ("Span", "ReadOnlySpan"):
            return self._local(self.value_of(f"[]{argument}", depth)) + ".slice(0)"
        if name == "List":
            return f"(foreach _ in 0..4 {{ {self.value_of(argument, depth)} }})"
        if name == "Opt":
            return f"None<{argument}>()"
        return self._named_value(name, depth)

    def _named_value(self, name: str, depth: int) -> str:
        if name in self.fields:
            return f"{name}({', '.join(self.value_of(each, depth) for each in self.fields[name])})"
        if _NUMBER_TYPE.fullmatch(name):
            return f"{name}(1)"
        if name not in _LITERALS:
            raise NoValue
        return _LITERALS[name]

    def _local(self, value: str) -> str:
        name = f"given{next(self.numbers)}"
        self.locals.append(f"{name} = {value};\n")
        return name
