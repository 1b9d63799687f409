"""qspec compiles quantum puzzles from YAML, runs them and judges their claims.

The names in `__all__` are the public API. They load on first use, so importing qspec is free.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qspec.analysis.result import Analysis
    from qspec.analysis.values import analyze
    from qspec.api import check, compile, export, load, loads, resume, run
    from qspec.compiler.plan import Plan
    from qspec.diagnostics import BackendError, Diagnostic, QspecError, SpecError
    from qspec.judge.report import Report
    from qspec.spec.model import Spec
    from qspec.validation.report import Validation
    from qspec.validation.validator import validate

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "BackendError",
    "Diagnostic",
    "Plan",
    "QspecError",
    "Report",
    "Spec",
    "SpecError",
    "Validation",
    "analyze",
    "check",
    "compile",
    "export",
    "load",
    "loads",
    "resume",
    "run",
    "validate",
]

_HOMES = {
    **dict.fromkeys(["BackendError", "Diagnostic", "QspecError", "SpecError"], "diagnostics"),
    "Analysis": "analysis.result",
    "analyze": "analysis.values",
    "Plan": "compiler.plan",
    "Report": "judge.report",
    "Spec": "spec.model",
    "Validation": "validation.report",
    "validate": "validation.validator",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'qspec' has no attribute {name!r}")
    return getattr(import_module(f"qspec.{_HOMES.get(name, 'api')}"), name)
