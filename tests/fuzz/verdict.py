"""Gives a program to the compiler, and decides whether the answer was a proper one."""
import re
from dataclasses import dataclass

from harness.compiler import ERROR_STATUS, Compiler
from harness.process import Outcome, scratch_folder
from harness.reports import compile_errors

# `check` needs neither a `main` nor the C functions that a program calls.
_ONLY_BUILD_NEEDS = re.compile(r"has no `main`|nothing that is linked defines")
# These differ between two programs that show one fault.
_PARTICULARS = re.compile(r"`[^`]*`|\d+")


@dataclass(frozen=True)
class Verdict:
    is_accepted: bool = False
    # The run that went wrong, if any did.
    fault: Outcome | None = None

    @property
    def symptom(self) -> tuple[int, str] | None:
        """Is the same for all programs that show the same fault."""
        if not self.fault:
            return None
        return self.fault.status, _PARTICULARS.sub("", self.fault.stderr.partition("\n")[0])


def judge(compiler: Compiler, source: str, level: str) -> Verdict:
    """`check` must accept the program or give a located error. If it accepts, so must `build`."""
    with scratch_folder() as folder:
        (folder / "mutant.glen").write_text(source)
        checked = compiler.invoke_confined("check", "mutant.glen", "--verify", folder=folder)
        if checked.status == ERROR_STATUS and _is_rejection(checked.stderr):
            return Verdict()
        if not _is_success(checked):
            return Verdict(fault=checked)
        built = compiler.invoke_confined("build", "mutant.glen", "--verify", level, folder=folder)
        if built.status == ERROR_STATUS and _ONLY_BUILD_NEEDS.search(built.stderr):
            return Verdict()
        if not _is_success(built):
            return Verdict(fault=built)
        return Verdict(is_accepted=True)


def _is_success(outcome: Outcome) -> bool:
    """A command that succeeds says nothing, unless it warns."""
    has_warnings = bool(compile_errors(outcome.stderr, "warning"))
    return outcome.status == 0 and (has_warnings or not outcome.stderr)


def _is_rejection(message: str) -> bool:
    return bool(compile_errors(message)) and "internal error" not in message
