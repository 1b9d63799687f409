"""Mutates valid input. The only outcomes allowed are a result and an error with a place.

For a long run: python -m tests.spec.fuzzing expressions|steps|specs SECONDS [FIRST_SEED]
"""

import itertools
import json
import random
import re
import sys
import time
import traceback

import qspec
from qspec.expr.builtins import BUILTINS
from qspec.spec.library import bundled_specs
from tests.expr.random_expressions import random_expression

_SLOW = ("counterfeit_coin_classical", "counterfeit_coins", "grover", "g14", "pentagram")
_SPECS = [
    path.read_text() for name, path in bundled_specs().items() if not any(s in name for s in _SLOW)
]
_PIECES = [
    *BUILTINS,
    *[
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ",",
        ":",
        "-",
        "+",
        "*",
        "**",
        "/",
        "//",
        "%",
        "==",
        "!=",
        "<",
        ">=",
        "=",
        "@",
        "->",
        ".",
        "'",
        '"',
        "|",
        "&",
        "!",
        "#",
        "?",
        "\\",
        "~",
    ],
    *[
        "in",
        "not",
        "and",
        "or",
        "xor",
        "if",
        "else",
        "for",
        "within",
        "given",
        "null",
        "P",
        "mean",
        "queries",
        "seat",
        "win",
    ],
    *[
        "0",
        "1",
        "-1",
        "2",
        "00",
        "0.5",
        "1e308",
        "1e-400",
        "10**30",
        "2**4000",
        "1i",
        "|0>",
        "|+->",
        "[]",
        "[[]]",
        "''",
        '"01"',
        "a",
        "b",
        "q",
        "q[0]",
        "q[:0]",
    ],
    *("\n", "\n  ", "\n  - ", ": ", "\t", "é", "\u2028", "&x ", "*x", "<<", "\0", "²"),
]
_STEPS = [
    "ctrl @ pow(1/2) @ rz(pi/4) q[0], q[1:]",
    "inv @ negctrl(2) @ x q[0], q[1], q[2]",
    'measure("XY", "-ZZ") q[:2] -> m',
    "measure q[0], q[1] -> a[0], k",
    "prepare (|01> + i * |+->) / sqrt(1) -> r",
    "pow(0.3) @ f q[:2] -> q[2]",
    "U(0.5) q[[0, 2]]",
    "reset q",
]
_FRAME = """qspec: 1
kind: puzzle
registers: {q: {qubits: 3}, r: {qubits: 2}, s: {qubits: 3}}
oracles: {f: {inputs: {v: 2}, value: all(v)}, g: {inputs: {a: 3, b: 3}, value: %s}}
unitaries: {U: {args: t, on: {a: 1}, do: ry(t) a}}
program: [h q, measure q -> a, measure q -> b, %s, measure r -> c]
"""


def mutated(rng, text):
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
        place = rng.randrange(len(tokens) + 1)
        words = [k for k, token in enumerate(tokens) if token[0].isalnum()]
        if words and rng.random() < 0.5:  # swapping one value for another reaches past the parser
            tokens[rng.choice(words)] = rng.choice(
                rng.choice([_PIECES, [tokens[k] for k in words]])
            )
        else:
            tokens[place : place + rng.choice([0, 1, 1, 4])] = rng.choices(
                _PIECES, k=rng.randrange(2)
            )
    return "".join(tokens)


def expressions(rng):
    text = mutated(rng, random_expression(rng, rng.choice(["number", "bit", "bits"]), 2))
    if rng.random() < 0.4:
        function = rng.choice(list(BUILTINS))
        arguments = rng.choices([text, *_PIECES[-30:-11]], k=rng.randint(1, 2))
        text = f"{function}({', '.join(arguments)})"
    quoted = json.dumps(text)
    return rng.choice(
        [
            _FRAME % (0, "h r") + f"outputs: {{v: {quoted}}}",
            _FRAME % (0, "h r")
            + "expect: "
            + json.dumps(f"{rng.choice(['P', 'mean'])}({text}) >= 1/2"),
            _FRAME % (0, "h r")
            + "expect: "
            + json.dumps(re.sub(r"\b[ab]\b", "P(c[0])", text) + " == 1"),
            _FRAME % (0, f"{{if: {quoted}, then: x r}}"),
            _FRAME % (0, f"{{match: {quoted}, with: {{1: x r, 011: h r}}}}"),
            _FRAME % (quoted, '"g q, s -> r[0]"'),
            (_FRAME % (0, "h r"))
            + f"let: {{v: {json.dumps(re.sub(r'[ab](?![a-z])', 'bits(5, 3)', text))}}}",
        ]
    )


def steps(rng):
    return _FRAME % (0, json.dumps(mutated(rng, rng.choice(_STEPS))))


def specs(rng):
    lines = rng.choice(_SPECS).replace(".yaml", "").splitlines(keepends=True)
    place = rng.randrange(len(lines))
    lines[place] = rng.choice(
        [mutated(rng, lines[place]), mutated(rng, lines[place]), "", rng.choice(lines)]
    )
    return "".join(lines)


TARGETS = {"expressions": expressions, "steps": steps, "specs": specs}


def attempt(target, seed):
    """Whether the input gave a result. Anything but that or a located error is raised."""
    text = TARGETS[target](random.Random(seed))
    try:
        report = qspec.run(qspec.loads(text), shots=20, seed=1)
    except qspec.SpecError as error:
        if not error.diagnostics or not all(found.span for found in error.diagnostics):
            raise AssertionError(f"an error without a place, for:\n{text}") from error
        return False
    json.dumps(report.to_json(), allow_nan=False)
    return True


if __name__ == "__main__":
    target, deadline = sys.argv[1], time.process_time() + float(sys.argv[2])
    first = int(sys.argv[3]) if sys.argv[3:] else random.randrange(10**9)
    seen, results = set(), 0
    for seed in itertools.count(first):
        if time.process_time() > deadline:
            break
        try:
            results += attempt(target, seed)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            frame = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            if (place := (frame.filename, frame.lineno, type(error))) not in seen:
                seen.add(place)
                print(f"seed {seed}: {frame.filename}:{frame.lineno}: {error!r:.300}", flush=True)
    print(
        f"{target}: {seed - first:,} inputs from seed {first}, {results:,} ran, {len(seen)} faults"
    )
    sys.exit(bool(seen))
