"""The options of a run, declared once.

The API's keywords, the commands' flags and the pytest plugin's flags are all made from the fields
of `RunOptions`. pytest loads this module in every project, so it imports no library.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Self

from qspec import limits
from qspec.diagnostics import SpecError
from qspec.noise import Noise

DEFAULT_ALPHA = 1e-6
_ACCEPTED = {str: (str, "text"), int: (Integral, "a whole number"), float: (Real, "a number")}


def _option(kind: type, metavar: str | None, help: str, default: object = None) -> Any:
    """`kind` is the type that a command line reads the option as."""
    return field(default=default, metadata={"kind": kind, "metavar": metavar, "help": help})


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """`None` leaves the choice to the job. Making a `RunOptions` checks every value."""

    backend: str | None = _option(str, "NAME", "Where to run. `qspec backends` lists them.")
    shots: int | None = _option(int, "N", "Shots for each circuit.")
    seed: int | None = _option(int, "N", "Repeat an earlier run.")
    alpha: float = _option(float, "P", "The accepted chance of any wrong verdict.", DEFAULT_ALPHA)
    noise: Noise | None = _option(str, "RATES", "On stim and aer: depolarizing=0.01,readout=0.02.")
    draws: int | None = _option(int, "N", "Questions to draw, where they are too many to list.")
    optimize: bool = _option(bool, None, "Merge what may be merged.", True)
    instance: str | None = _option(str, "NAME", "On IBM hardware, the instance to charge.")
    decoupling: bool = _option(bool, None, "On a device, add dynamical decoupling.", False)
    twirling: bool = _option(bool, None, "On a device, twirl gates and measurements.", False)

    def __post_init__(self) -> None:
        for name, given in vars(self).items():
            value = OPTIONS[name].default if given is None else _converted(name, given)
            object.__setattr__(self, name, value)
        if self.shots is not None and not 1 <= self.shots <= limits.SHOTS:
            remedy = f"ask for 1 to {limits.SHOTS:,}"
            raise SpecError(f"cannot take {self.shots:,} shots", help=remedy)
        if self.draws is not None and not 1 <= self.draws <= limits.CIRCUITS:
            remedy = f"ask for 1 to {limits.CIRCUITS:,}"
            raise SpecError(f"cannot draw {self.draws:,} questions", help=remedy)
        if not 1e-100 <= self.alpha < 1:
            remedy = "it is a small chance of error, such as 1e-6"
            raise SpecError(f"alpha cannot be {self.alpha}", help=remedy)

    def share(self, parts: int) -> Self:
        """The options for one of so many runs that divide the error budget."""
        return replace(self, alpha=self.alpha / parts)

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {name: value for name, value in vars(self).items() if value != OPTIONS[name].default}

    def flags(self, prefix: str = "--") -> Iterator[tuple[str, ...]]:
        """Each changed option as a command line gives it: a flag, and its value if it takes one."""
        for name, value in self.changed().items():
            is_switch = isinstance(value, bool)
            yield (
                (f"{prefix}{'no-' * (not value)}{name}",)
                if is_switch
                else (prefix + name, str(value))
            )


OPTIONS = {option.name: option for option in fields(RunOptions)}


def _converted(name: str, given: Any) -> object:
    if name == "noise":
        return Noise.of(given)
    kind = OPTIONS[name].metadata["kind"]
    accepted, wanted = _ACCEPTED.get(kind, (Integral, "true or false"))
    if not isinstance(given, accepted) and not (kind is bool and given in (True, False)):
        raise SpecError(f"`{name}` takes {wanted}, not {type(given).__name__}")
    return kind(given)
