"""A circuit from outside, once it is read."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from qspec.diagnostics import LimitError, Source, Span, SpecError
from qspec.expr.parser import parse_expression
from qspec.expr.syntax import Expr
from qspec.formatting import shortened
from qspec.ir import Gate, If, Measure, Op, qubits_of, walk


@dataclass(frozen=True, slots=True)
class Parametric(Gate):
    """A gate whose angles await the circuit's arguments. They are expressions, in radians."""

    formulas: tuple[str, ...] = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class Imported:
    """Its operations are on qubits and bits 0, 1, ..., and have their places in its file."""

    qubits: int
    registers: tuple[int, ...]  # the width of each register of bits
    ops: tuple[Op, ...]
    phase: tuple[Gate, ...] = ()  # gates that apply its global phase, which only a control shows

    @property
    def bits(self) -> int:
        return sum(self.registers)

    @cached_property
    def formulas(self) -> dict[str, Expr]:
        gates = (op for op in walk((*self.ops, *self.phase)) if isinstance(op, Parametric))
        return {text: _parsed(text, gate.span) for gate in gates for text in gate.formulas}

    @cached_property
    def unmeasured(self) -> tuple[Op, ...]:
        """The operations without the measurements that nothing follows."""
        kept: list[Op] = []
        busy: set[int] = set()
        read: set[int] = set()
        for op in reversed(self.ops):
            if not isinstance(op, Measure) or op.bit in read or busy.intersection(op.targets):
                kept.append(op)
                busy.update(qubits_of(op))
                read.update(b for o in walk([op]) if isinstance(o, If) for b in o.condition.inputs)
        return tuple(reversed(kept))


def require_within(count: int, most: int, noun: str, span: Span | None) -> None:
    if count > most:
        raise LimitError(f"this circuit is over the limit of {most:,} {noun}", span, "use fewer")


@lru_cache(maxsize=4096)
def _parsed(formula: str, span: Span | None) -> Expr:
    try:
        return parse_expression(formula, Source("<parameter>", formula).span)
    except SpecError:
        remedy = "name each parameter with letters, digits and underscores, or bind it first"
        raise SpecError(
            f"the angle `{shortened(formula, 60)}` cannot be read", span, remedy
        ) from None
