"""Reads `--explain-loops`, to show that the kernels reach the passes that they are meant for."""
import re
from collections import Counter

# Each pass's name in the summary, and how the report says that it changed a loop.
PASSES = {
    "kernels with fewer checks": "has a copy with fewer checks",
    "kernels split": "is split",
    "kernels in lanes": "is vectorized across",
    "kernels that search in vectors": "searches",
    "kernels with their exits merged": "has its exits merged",
    "kernels regrouped": "is regrouped",
    "kernels with selects": "has selects",
    "kernels narrowed": "computes in narrower",
    "kernels copied for AVX2": "has a copy for AVX2",
}

_REMARK = re.compile(r":(\d+):\d+: the loop (.*)")
_KERNEL = re.compile(r"^(?:pure )?func kernel\d.*?^\}", re.MULTILINE | re.DOTALL)


def count_changed_kernels(report: str, source: str) -> Counter[str]:
    """For each pass, how many of the kernels in `source` have a loop that it changed."""
    remarks = [(int(line), text) for line, text in _REMARK.findall(report)]
    counts: Counter[str] = Counter()
    for kernel in _KERNEL.finditer(source):
        first, last = (source.count("\n", 0, offset) + 1 for offset in kernel.span())
        texts = [text for line, text in remarks if first <= line <= last]
        counts.update(name for name, phrase in PASSES.items()
                      if any(text.startswith(phrase) for text in texts))
    return counts
