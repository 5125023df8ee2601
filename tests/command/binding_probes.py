"""A Glen program and a C one that print what each language makes of the same declarations.

They print every struct's size and alignment, every field's offset and size, the bytes that setting
each bit field leaves, and every integer constant. Glen's offsets are found by writing to memory.
"""
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from harness.recording import text_of

RENAMED_FIELDS = {"in_", "func_", "priv_"}
BIT_PATTERNS = ("0x9D3B6E1FA5C47283", "0x62C491E05A3B8D7C")

GLEN_PRELUDE = """\
import bound as c;
unsafe func bytesOf<T>(start *T) Span<u8> { Span(cast<u8>(start), sizeof<T>()) }
func sizeOf<T plain>(_ T) int { sizeof<T>() }
func like<T integer>(_ T, bits u64) T { T(bits) }
func like(_ bool, bits u64) bool { bits != 0 }
func number<T integer>(value T) i64 { i64(value) }
func number(value bool) i64 { if value { 1 } else { 0 } }
func showField(name str, bytes Span<u8>, size int) {
  offset = 0;
  while offset < bytes.len() and bytes[offset] != 0 { set offset += 1; }
  println("{name} {if size == 0 { 0 } else { offset }} {size}");
  bytes.fill(255);
}
func showBits(name str, bytes Span<u8>, value i64) {
  print("{name} {value} ");
  foreach byte in bytes { print("{byte:02x}"); }
  println();
}
"""

C_PRELUDE = r"""
int printf(const char*, ...);
static void showBits(const char* name, const void* bytes, int size, long long value) {
  printf("%s %lld ", name, value);
  for (int i = 0; i < size; i++) printf("%02x", ((const unsigned char*)bytes)[i]);
  printf("\n");
}
"""


def recorded_arguments(bindings: str) -> list[str]:
    """Those that the file's heading says it was made with."""
    heading = bindings.split("\n\n")[0].splitlines()
    return [word for line in heading[1:] for word in shlex.split(line.removeprefix("//"))]


@dataclass(frozen=True)
class Part:
    """Something inside a struct, with the way to it in each language."""

    glen_path: str
    c_path: str
    type: str


class Probes:
    def __init__(self, bindings: str, preprocessed: str) -> None:
        code = re.sub(r"//.*", "", bindings)
        self._fields = {name: re.findall(r"^  (\w+)! (.*?);", body, re.MULTILINE | re.DOTALL)
                        for name, body in re.findall(r"inl struct (\w+)[^{]*\{([^}]*)\}", code)
                        if "priv opaque void" not in body}
        self._getters = re.findall(r"^func (\w+)\(self (\w+)\)", code, re.MULTILINE)
        # glibc's `__HAVE_` macros describe the compiler that reads them.
        self._constants = re.findall(r"^const (?!__HAVE_)(\w+) \w+ = -?\d+;", code, re.MULTILINE)
        tags = re.findall(r"\b(struct|union)\s+(?:__attribute__ *\(\(\S*\)\)\s+)?(\w+)\s*\{",
                          preprocessed)
        c_types = {word: word for word in re.findall(r"\w+", preprocessed)}
        c_types["__va_list_tag"] = "__typeof__(**(__builtin_va_list*)0)"
        c_types.update({name: f"{keyword} {tag}" for keyword, tag in tags
                        for name in (tag, f"{keyword}_{tag}")})
        self._named = {name: c_types[name] for name in self._fields if name in c_types}

    def unchecked_structs(self) -> set[str]:
        reached = {part.type for name in self._named for part in self._parts(Part("", "", name))}
        return set(self._fields) - reached

    def glen_program(self) -> str:
        lines = [GLEN_PRELUDE]
        for name in self._named:
            lines += [f"unsafe func show_{name}() {{", f"p = allocate<c.{name}>(1);",
                      f'println("{name} {{sizeof<c.{name}>()}} {{alignof<c.{name}>()}}");',
                      *self._glen_bit_fields(name), "bytesOf(p).fill(255);",
                      *self._glen_fields(name), "}"]
        return text_of([
            *lines, "exported func main() { unsafe {", *(f"show_{n}();" for n in self._named),
            *(f'println("{name} {{i64(c.{name})}}");' for name in self._constants), "} }"])

    def c_program(self, includes: str) -> str:
        # libc has macros that hide the names of fields.
        names = {name for fields in self._fields.values() for name, _ in fields}
        lines = [includes, *(f"#undef {name}" for name in sorted(names - {"defined"})), C_PRELUDE,
                 "int main(void) {"]
        for name, c_type in self._named.items():
            lines += [f"{{ typedef {c_type} Probed; static Probed p;",
                      f'printf("{name} %zu %zu\\n", sizeof p, _Alignof(Probed));',
                      *self._c_bit_fields(name), *self._c_fields(name), "}"]
        constants = (f'printf("{name} %lld\\n", (long long)({name}));' for name in self._constants)
        return text_of([*lines, *constants, "}"])

    def _parts(self, whole: Part) -> Iterator[Part]:
        """`whole`, and its fields. Those of a type that C has no name for are looked into."""
        yield whole
        for name, written in self._fields[whole.type]:
            c_name = name.removesuffix("_") if name in RENAMED_FIELDS else name
            c_step = "" if re.fullmatch(r"anon\d+", name) else f".{c_name}"
            element, dimensions = re.subn(r"^(\[#[1-9]\d*\])", "", written)
            glen_path, c_path = f"{whole.glen_path}.{name}", whole.c_path + c_step
            if element in self._fields and element not in self._named:
                index = "[0]" * dimensions
                yield from self._parts(Part(glen_path + index, c_path + index, element))
            else:
                yield Part(glen_path, c_path, written)

    def _plain_fields(self, name: str) -> list[Part]:
        return [part for part in self._parts(Part("", "", name))
                if part.glen_path and not re.search(r"\.anon\d+$", part.glen_path)]

    def _bit_fields(self, name: str) -> list[tuple[Part, str, str]]:
        return [(part, getter, pattern) for pattern in BIT_PATTERNS
                for part in self._parts(Part("", "", name))
                for getter, record in self._getters if record == part.type]

    def _glen_fields(self, name: str) -> Iterator[str]:
        for part in self._plain_fields(name):
            place, label = f"p[0]{part.glen_path}", name + part.glen_path
            if part.type.startswith("[#0]"):
                yield f'println("{label} {{address(addressOf(ref {place})) - address(p)}}");'
            else:
                yield f'set {place} = zeroed(); showField("{label}", bytesOf(p), sizeOf({place}));'

    def _c_fields(self, name: str) -> Iterator[str]:
        for part in self._plain_fields(name):
            label, size = name + part.glen_path, f"sizeof p{part.c_path}"
            offset = f"__builtin_offsetof(Probed, {part.c_path[1:]})"
            if part.type.startswith("[#0]"):
                yield f'printf("{label} %zu\\n", {offset});'
            else:
                yield f'printf("{label} %zu %zu\\n", {size} ? {offset} : 0, {size});'

    def _glen_bit_fields(self, name: str) -> Iterator[str]:
        for part, getter, pattern in self._bit_fields(name):
            place = f"p[0]{part.glen_path}"
            yield f"c.set_{getter}(ref {place}, like(c.{getter}({place}), {pattern}));"
            yield f'showBits("{name}.{getter}", bytesOf(p), number(c.{getter}({place})));'

    def _c_bit_fields(self, name: str) -> Iterator[str]:
        for part, getter, pattern in self._bit_fields(name):
            place = f"p{part.c_path}.{getter}"
            yield f'{place} = {pattern}; showBits("{name}.{getter}", &p, sizeof p, {place});'
