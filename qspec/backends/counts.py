"""How often each outcome occurred."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qspec import limits
from qspec.diagnostics import LimitError
from qspec.ir import BitRows

_BITS_AT_ONCE = 1 << 23
_UNPACKED_BYTES = 1 << 26


@dataclass(frozen=True, eq=False)
class Counts:
    """Distinct outcomes, packed eight bits to a byte, each with its shots or its probability."""

    width: int
    packed: BitRows
    tallies: NDArray[Any]

    @classmethod
    def of(cls, outcomes: BitRows, tallies: NDArray[Any] | None = None) -> Counts:
        """From `[rows, width]` bits, a shot to a row unless `tallies` says otherwise."""
        return cls(outcomes.shape[1], *tally_rows(np.packbits(outcomes, axis=1), tallies))

    @classmethod
    def from_text(cls, tallies: Mapping[str, float]) -> Counts:
        digits = np.frombuffer("".join(tallies).encode(), np.uint8) - ord("0")
        outcomes = digits.reshape(len(tallies), len(next(iter(tallies)))).astype(np.uint8)
        return cls.of(outcomes, np.array(list(tallies.values())))

    @classmethod
    def total(cls, parts: Iterable[Counts]) -> Counts:
        """The sum of one or more counts, in memory that depends only on the distinct outcomes."""
        held: list[Counts] = []
        for part in parts:
            held.append(part)
            while len(held) > 1 and 2 * len(held[-1].tallies) >= len(held[-2].tallies):
                held[-2:] = [held[-2] + held[-1]]
        return sum(held[1:], held[0])

    def __add__(self, other: Counts) -> Counts:
        require_room(len(self.tallies) + len(other.tallies), self.width)
        packed = np.concatenate([self.packed, other.packed])
        return Counts(
            self.width, *tally_rows(packed, np.concatenate([self.tallies, other.tallies]))
        )

    @property
    def shots(self) -> int | None:
        """The number of shots, or `None` for exact probabilities."""
        return int(self.tallies.sum()) if self.tallies.dtype.kind in "iu" else None

    def chunks(self) -> Iterator[tuple[BitRows, NDArray[Any]]]:
        """The outcomes as rows of bits, with their tallies, a bounded number at a time."""
        step = max(1, _BITS_AT_ONCE // max(64, self.width))
        for start in range(0, len(self.tallies), step):
            rows = slice(start, start + step)
            yield np.unpackbits(self.packed[rows], axis=1, count=self.width), self.tallies[rows]

    def as_text(self) -> dict[str, Any]:
        """Tallies by bit string, bit 0 leftmost."""
        return {
            (row + ord("0")).tobytes().decode(): tally
            for rows, tallies in self.chunks()
            for row, tally in zip(rows, tallies.tolist(), strict=True)
        }


def require_room(outcomes: int, width: int) -> None:
    """Refuse to hold so many distinct outcomes. Sorting them takes four times their size."""
    if 4 * outcomes * (8 + (width + 7) // 8) > limits.MEMORY_BYTES:
        raise LimitError(
            f"the outcomes would pass the memory limit of {limits.MEMORY_BYTES:,} bytes",
            help="ask for fewer shots, or measure fewer bits",
        )


def shots_at_once(width: int, most: int) -> int:
    """How many outcomes of this width may be held unpacked, a byte to each bit."""
    return max(1, min(most, _UNPACKED_BYTES // max(1, width)))


def tally_rows(rows: BitRows, tallies: NDArray[Any] | None = None) -> tuple[BitRows, NDArray[Any]]:
    """The distinct rows of a byte matrix, in order, with the sum of each one's tallies."""
    size = rows.shape[1]
    if size <= 2 and tallies is None:  # counting beats sorting
        totals = np.bincount(rows @ 256 ** np.arange(size)[::-1] if size != 1 else rows[:, 0])
        seen = np.flatnonzero(totals)
        return (seen[:, None] >> 8 * np.arange(size)[::-1]).astype(np.uint8), totals[seen]
    keys = np.ascontiguousarray(rows).view(f"V{size}")[:, 0] if size else np.zeros(len(rows))
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(inverse, tallies)
    return rows[first], totals if tallies is None else totals.astype(tallies.dtype)
