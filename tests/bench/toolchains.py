"""Builds one program in each language that it is written in, for this CPU and at full speed."""
import functools
import json
import os
import shutil
from pathlib import Path

from harness.compiler import CLANG, Compiler
from harness.failure import Failure
from harness.process import Command, output_of

# Glen's arithmetic wraps and is never fused, so C's must do the same to print the same.
C_OPTIONS = ("-O3", "-march=native", "-fwrapv", "-ffp-contract=off")
RUST_EDITION = "--edition=2024"
RUST_OPTIONS = (RUST_EDITION, "-Copt-level=3", "-Ctarget-cpu=native", "-Cpanic=abort",
                "-Ccodegen-units=1")


def build_all(compiler: Compiler, folder: Path, scratch: Path) -> dict[str, Command]:
    """The command that runs each version of the program in `folder`, by language."""
    programs = {"Glen": build_glen(compiler, folder / "main.glen", scratch / "glen")}
    if (folder / "main.c").exists():
        programs["C"] = build_c(folder / "main.c", scratch / "c")
    if (folder / "main.rs").exists() and (rustc := find_rustc()):
        output_of([rustc, *RUST_OPTIONS, folder / "main.rs", "-o", scratch / "rust"])
        programs["Rust"] = [scratch / "rust"]
    if (folder / "Main.cs").exists() and (dotnet_root := os.environ.get("DOTNET_ROOT")):
        programs["C#"] = _build_csharp(Path(dotnet_root), folder / "Main.cs", scratch / "Main.dll")
    return programs


def build_glen(compiler: Compiler, source: Path, output: Path, *options: str,
               portable: bool = False) -> Command:
    target = () if portable else ("--cpu", "native")
    return [compiler.build(source, output, *_callees(source, output), *target, *options)]


def build_c(source: Path, output: Path, *options: str) -> Command:
    output_of([CLANG, *C_OPTIONS, *options, source, *_callees(source, output), "-o", output, "-lm"])
    return [output]


def build_cpp(source: Path, output: Path, *options: str) -> Command:
    """With GCC, since Clang rejects the headers of Debian's RapidJSON."""
    output_of(["g++", "-std=c++20", "-DNDEBUG", *C_OPTIONS, source, "-o", output, *options])
    return [output]


@functools.cache
def find_rustc() -> Path | None:
    """The real compiler. The one on PATH may be rustup's launcher, which adds its own time."""
    if not shutil.which("rustc"):
        return None
    return Path(output_of(["rustc", "--print", "sysroot"]).strip()) / "bin/rustc"


def _callees(source: Path, output: Path) -> list[Path]:
    """A callee.c beside a program is compiled apart, so that no caller can inline it."""
    callee, object_file = source.with_name("callee.c"), output.with_suffix(".o")
    if not callee.exists():
        return []
    output_of([CLANG, *C_OPTIONS, "-c", callee, "-o", object_file])
    return [object_file]


def _build_csharp(root: Path, source: Path, assembly: Path) -> Command:
    """Calls the C# compiler directly, since a project file would need the network."""
    roslyn = _find_in_sdk(root, "sdk/10.*/Roslyn/bincore/csc.dll")
    framework = _find_in_sdk(root, "packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0")
    references = [f"-reference:{library}" for library in framework.glob("*.dll")]
    output_of([root / "dotnet", roslyn, "-nologo", "-noconfig", "-nostdlib", "-optimize+",
               f"-out:{assembly}", *references, source])
    assembly.with_suffix(".runtimeconfig.json").write_text(json.dumps({
        "runtimeOptions": {
            "framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"},
            "configProperties": {"System.Globalization.Invariant": True},
        },
    }))
    return [root / "dotnet", assembly]


def _find_in_sdk(root: Path, pattern: str) -> Path:
    matches = sorted(root.glob(pattern))
    if not matches:
        raise Failure(f"DOTNET_ROOT is not a .NET 10 SDK: {root} holds no {pattern}")
    return matches[-1]
