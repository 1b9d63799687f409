"""qspec compiles quantum puzzles from YAML, runs them and judges their claims.

The names in `__all__` are the public API. They load on first use, so importing qspec is free.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qspec.analysis.result import Analysis
    from qspec.api import (
        analyze,
        check,
        compare,
        compile,
        draw,
        export,
        grade,
        judge,
        load,
        loads,
        resume,
        run,
        sweep,
        trace,
        validate,
    )
    from qspec.comparison.differences import Comparison
    from qspec.compiler.plan import Plan
    from qspec.diagnostics import BackendError, Diagnostic, QspecError, SpecError
    from qspec.exporting.drawing import Drawing
    from qspec.grading.marks import Grades
    from qspec.spec.model import Spec
    from qspec.sweeps.result import Sweep
    from qspec.tracing.trace import Trace
    from qspec.validation.report import Validation
    from qspec.verdicts.ranking import Ranking
    from qspec.verdicts.report import Report

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "BackendError",
    "Comparison",
    "Diagnostic",
    "Drawing",
    "Grades",
    "Plan",
    "QspecError",
    "Ranking",
    "Report",
    "Spec",
    "SpecError",
    "Sweep",
    "Trace",
    "Validation",
    "analyze",
    "check",
    "compare",
    "compile",
    "draw",
    "export",
    "grade",
    "judge",
    "load",
    "loads",
    "resume",
    "run",
    "sweep",
    "trace",
    "validate",
]

_HOMES = {
    **dict.fromkeys(["BackendError", "Diagnostic", "QspecError", "SpecError"], "diagnostics"),
    "Analysis": "analysis.result",
    "Comparison": "comparison.differences",
    "Drawing": "exporting.drawing",
    "Grades": "grading.marks",
    "Sweep": "sweeps.result",
    "Trace": "tracing.trace",
    "Validation": "validation.report",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'qspec' has no attribute {name!r}")
    return getattr(import_module(f"qspec.{_HOMES.get(name, 'api')}"), name)


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext qspec` adds the `%%qspec` cell."""
    shell.register_magic_function(import_module("qspec.cli.notebook").run_cell, "cell", "qspec")
