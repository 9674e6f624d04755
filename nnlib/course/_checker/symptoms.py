"""How the outputs differ from the right ones, and the failing input that shows it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._types import Array
from ..exercise import Exercise
from .judging import Solved, Trial
from .quoting import listed, shorten

_KINDS = {"f": "floats", "i": "integers", "u": "integers", "b": "booleans"}
_DEMANDED = {
    int: "integers, since they serve as indices",
    bool: "booleans: as an index, 0 and 1 pick positions, where False and True select",
}


def symptoms(exercise: Exercise, done: Sequence[Trial], first: Trial) -> str:
    names = exercise.returns
    finished = [trial for trial in done if trial.run.outputs]
    right = [name for k, name in enumerate(names) if all(k not in t.wrong for t in finished)]
    sentences = [f"{_your(right)} {'is' if len(right) == 1 else 'are'} right."] * bool(right)
    for k in first.wrong:
        sentences.append(f"{_your([names[k]])} {_symptom(exercise, k, first, finished)}.")
    return " ".join(sentences)


def _your(names: Sequence[str]) -> str:
    """A phrase can stand alone. A variable needs "output", or "scores is" would look wrong."""
    noun = "" if " " in "".join(names) else "output " if len(names) == 1 else "outputs "
    return f"Your {noun}{listed(names)}"


def _symptom(exercise: Exercise, k: int, first: Trial, finished: Sequence[Trial]) -> str:
    got, expected, solved = first.run.outputs[k], first.expected[k], first.solved
    if (got.dtype.kind == "U") != (expected.dtype.kind == "U") and got.size and expected.size:
        return "holds text where numbers belong" if got.dtype.kind == "U" else "should be text"
    if solved.has_right_values(k, got):
        kind = _DEMANDED[exercise.kinds[exercise.returns[k]]]
        return f"has the right values, but as {_KINDS[got.dtype.kind]}. They must be {kind}"
    pairs = [(t.run.outputs[k], t.expected[k]) for t in finished if not t.case.edge]
    pairs.append((got, expected))
    if expected.ndim >= 2 and all(solved.same(g.T, e) for g, e in pairs):
        return "is the transpose of the right answer"
    if got.shape != expected.shape:
        return f"has shape {got.shape}, but should have shape {expected.shape}"
    if expected.dtype.kind == "U":
        return "is wrong"
    if got.dtype.kind in "iu" and not solved.same(expected, expected.round()):
        return "holds integers, but the answer has fractions: an array of ints cuts those off"
    if not np.isfinite(got[np.isfinite(expected)]).all():
        return "holds NaN or infinity: look for an exp that overflows, a log of 0, or 0 / 0"
    for j, other in enumerate(exercise.returns):
        if j != k and all(t.solved.same(t.run.outputs[k], t.expected[j]) for t in finished):
            if j not in first.wrong:
                return f"is the same as {other}, but should differ from it"
            return f"is what {other} should be: the order is {', '.join(exercise.returns)}"
    if factor := _common_factor(solved, pairs):
        scaled = f"is {factor:.4g} times the right answer"
        return "has the wrong sign" if np.isclose(factor, -1) else scaled
    bad = ~solved.close(got, expected)
    if names := exercise.blocks.get(exercise.returns[k]):
        wrong = [n for n, block in zip(names, np.split(bad, len(names), axis=-1)) if block.any()]
        if len(wrong) < len(names):
            return f"is wrong only in its part for {listed(wrong)}"
        return "is wrong in every part, so look at a value that they all use"
    if (axis := exercise.time_axis.get(exercise.returns[k])) is not None:
        times = np.nonzero(bad)[axis]
        t = times.max() if exercise.backward else times.min()
        going = ", going backward," if exercise.backward else ""
        return f"first goes wrong{going} at time step {t + 1} of {got.shape[axis]} (index {t})"
    if got.size == 1:
        return "is wrong"
    return f"is wrong in {bad.sum()} of {bad.size} entries, first at {np.argwhere(bad)[0].tolist()}"


def _common_factor(solved: Solved, pairs: list[tuple[Array, Array]]) -> float | None:
    """The c with got = c · expected on every case, if there is one."""
    if any(g.shape != e.shape or g.dtype.kind == "U" for g, e in pairs):
        return None
    got, expected = (np.concatenate([a.ravel() for a in side]) * 1.0 for side in zip(*pairs))
    with np.errstate(all="ignore"):
        factor = (got @ expected) / (expected @ expected)
        fits = np.isfinite(factor) and not np.isclose(factor, 1, atol=1e-3)
        return factor if fits and solved.same(got / factor, expected) else None


def evidence(exercise: Exercise, trial: Trial) -> str:
    lines = [_shown(name, value) for name, value in zip(exercise.arguments, trial.case.inputs)]
    for k in trial.wrong:
        name = exercise.returns[k]
        lines += ["", _shown(f"expected {name}", trial.expected[k])]
        lines.append(_shown(f"     got {name}", trial.run.outputs[k]))
    if trial.run.printed:
        lines += ["", "Your function printed:", trial.run.printed]
    return "\n".join(lines)


def _shown(name: str, value: Any) -> str:
    start = f"{name} = "
    if isinstance(value, np.random.Generator):
        return start + "a random generator"
    if callable(value):
        return start + f"the function {getattr(value, '__name__', type(value).__name__)}"
    tiny = isinstance(value, np.ndarray) and value.dtype.kind == "f" and (abs(value) < 1e-3).all()
    with np.printoptions(precision=6, suppress=not tiny, threshold=60, edgeitems=2, linewidth=70):
        text = (
            np.array2string(value, separator=", ") if isinstance(value, np.ndarray) else repr(value)
        )
    return start + shorten(text).replace("\n\n", "\n").replace("\n", "\n" + " " * len(start))
