"""The Glen and C halves of a program that calls each signature in both directions.

Whoever receives a value notes every scalar in it. If the two compilers agree on where values
travel, the notes are the values that were sent.
"""
from collections.abc import Iterator

from command.signatures import (
    BOOL, Array, Number, Signature, Struct, Type, Value, Vector, field_name, numbers_in)
from harness.recording import text_of

GLEN_PRELUDE = """\
import stdlib.simd.*;
extern func noteCall(signature int);
extern func noteInteger(value i64);
extern func noteFloat(value f64);
func maskOf<N Int>(lanes ReadOnlySpan<bool>) Simd<bool, N> {
  bytes = []u8(lanes.len(), i => if lanes[i] { 1u8 } else { 0u8 });
  return load<u8, N>(&bytes, 0) == splat<u8, N>(1);
}
"""

# Not inlined, so that a narrow argument is widened just as the C compiler believes it arrived.
C_PRELUDE = r"""
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#define VECTOR(T, lanes) __typeof__(T __attribute__((vector_size(sizeof(T) * (lanes)))))
#define NOTE __attribute__((noinline)) void
NOTE noteCall(int signature) { dprintf(1, "signature %d\n", signature); }
NOTE noteInteger(int64_t value) { dprintf(1, "%" PRId64 "\n", value); }
NOTE noteFloat(double value) { dprintf(1, "%.2f\n", value); }
"""


def glen_half(structs: list[Struct], signatures: list[Signature]) -> str:
    functions = [line for signature in signatures for line in _glen_functions(signature)]
    calls = [f"  noteCall({each.number}); callC{each.number}(); callGlen{each.number}();"
             for each in signatures]
    return text_of([GLEN_PRELUDE, *map(_glen_struct, structs), *functions,
                    "exported func main() {", *calls, "}"])


def c_half(structs: list[Struct], signatures: list[Signature]) -> str:
    functions = [line for signature in signatures for line in _c_functions(signature)]
    return text_of([C_PRELUDE, *map(_c_struct, structs), *functions])


def expected_notes(signature: Signature) -> str:
    one_direction = [_note_of(number) for value in (*signature.arguments, signature.result)
                     for _, number in numbers_in(value, "")]
    return text_of([f"signature {signature.number}", *one_direction, *one_direction])


def describe(signature: Signature) -> str:
    """The signature's shape, with each struct spelled out."""
    arguments = ", ".join(_shape(value.type) for value in signature.arguments)
    return f"func({arguments}) {_shape(signature.result.type)}"


def _shape(of: Type) -> str:
    if isinstance(of, Struct):
        return f"{_glen_alignment(of)}{_glen_modifiers(of)}{{{', '.join(map(_shape, of.fields))}}}"
    return f"[#{of.length}]{_shape(of.element)}" if isinstance(of, Array) else _glen_type(of)


def _note_of(number: Number) -> str:
    if number.type.is_float:
        return f"{number.amount:.2f}"
    return str(number.amount - 2 ** 64 if number.amount >= 2 ** 63 else number.amount)


def _named_arguments(signature: Signature) -> dict[str, Value]:
    return {f"argument{index}": value for index, value in enumerate(signature.arguments)}


def _glen_functions(signature: Signature) -> Iterator[str]:
    number, result, arguments = signature.number, signature.result, _named_arguments(signature)
    parameters = ", ".join(f"{name} {_glen_type(value.type)}" for name, value in arguments.items())
    yield f"extern func inC{number}({parameters}) {_glen_type(result.type)};"
    yield f"extern func callGlen{number}();"
    yield f"exported func inGlen{number}({parameters}) {_glen_type(result.type)} {{"
    yield from _glen_notes(arguments)
    yield f"  return {_glen_literal(result)};\n}}"
    yield f"func callC{number}() {{"
    yield f"  result = inC{number}({', '.join(map(_glen_literal, signature.arguments))});"
    yield from _glen_notes({"result": result})
    yield "}"


def _glen_notes(variables: dict[str, Value]) -> Iterator[str]:
    for name, value in variables.items():
        for expression, number in numbers_in(value, name):
            if number.type.is_float:
                yield f"  noteFloat(f64({expression}));"
            elif number.type == BOOL:
                yield f"  noteInteger(if {expression} {{ 1 }} else {{ 0 }});"
            else:
                yield f"  noteInteger(i64({expression}));"


def _glen_struct(struct: Struct) -> str:
    fields = " ".join(f"{field_name(i)} {_glen_type(of)};" for i, of in enumerate(struct.fields))
    return (f"{_glen_alignment(struct)}inl struct {struct.name} {_glen_modifiers(struct)}"
            f"{{ {fields} }}")


def _glen_alignment(struct: Struct) -> str:
    return f"#!Align({struct.alignment}) " if struct.alignment > 1 else ""


def _glen_modifiers(struct: Struct) -> str:
    return ("" if struct.chosen is None else "union ") + ("packed " if struct.is_packed else "")


def _glen_type(of: Type) -> str:
    if isinstance(of, Vector):
        return f"Simd<{of.element.name}, {of.length}>"
    return f"[#{of.length}]{_glen_type(of.element)}" if isinstance(of, Array) else of.name


def _glen_literal(value: Value) -> str:
    if isinstance(value, Number):
        if value.type == BOOL:
            return "true" if value.amount else "false"
        return f"{value.amount}{value.type.name}"
    parts = ", ".join(map(_glen_literal, value.parts))
    if isinstance(value.type, Vector) and value.type.element == BOOL:
        return f"maskOf<{value.type.length}>([{parts}])"
    if isinstance(value.type, Vector):
        return f"load<{value.type.element.name}, {value.type.length}>([{parts}], 0)"
    if isinstance(value.type, Array):
        return f"[{parts}]"
    label = "" if value.type.chosen is None else f"{field_name(value.type.chosen)}: "
    return f"{value.type.name}({label}{parts})"


def _c_functions(signature: Signature) -> Iterator[str]:
    number, result, arguments = signature.number, signature.result, _named_arguments(signature)
    declarations = [_c_declaration(value.type, name) for name, value in arguments.items()]
    parameters = ", ".join(declarations) or "void"
    yield _c_declaration(result.type, f"inGlen{number}({parameters});")
    yield _c_declaration(result.type, f"inC{number}({parameters}) {{")
    yield from _c_notes(arguments)
    yield f"  {_c_declaration(result.type, 'result')} = {_c_initializer(result)};"
    yield "  return result;\n}"
    yield f"void callGlen{number}(void) {{"
    for declaration, value in zip(declarations, signature.arguments):
        yield f"  {declaration} = {_c_initializer(value)};"
    yield f"  {_c_declaration(result.type, 'result')} = inGlen{number}({', '.join(arguments)});"
    yield from _c_notes({"result": result})
    yield "}"


def _c_notes(variables: dict[str, Value]) -> Iterator[str]:
    for name, value in variables.items():
        for expression, number in numbers_in(value, name):
            yield f"  {'noteFloat' if number.type.is_float else 'noteInteger'}({expression});"


def _c_struct(struct: Struct) -> str:
    fields = " ".join(f"{_c_declaration(of, field_name(i))};" for i, of in enumerate(struct.fields))
    keyword = "struct" if struct.chosen is None else "union"
    attributes = f"aligned({struct.alignment}){', packed' if struct.is_packed else ''}"
    return f"typedef {keyword} __attribute__(({attributes})) {{ {fields} }} {struct.name};"


def _c_declaration(of: Type, declarator: str) -> str:
    if isinstance(of, Array):
        return _c_declaration(of.element, f"{declarator}[{of.length}]")
    if isinstance(of, Vector):
        lane = "uint8_t" if of.element == BOOL else of.element.c_name
        return f"VECTOR({lane}, {of.length}) {declarator}"
    return f"{of.name if isinstance(of, Struct) else of.c_name} {declarator}"


def _c_initializer(value: Value) -> str:
    if isinstance(value, Number):
        return f"{value.amount}{'u' if value.type.lowest == 0 else ''}"
    chosen = value.type.chosen if isinstance(value.type, Struct) else None
    label = "" if chosen is None else f".{field_name(chosen)} = "
    return f"{{{label}{', '.join(map(_c_initializer, value.parts))}}}"
