"""`practice`: a paper problem in a notebook, with the student's answers checked."""

import random
from numbers import Real
from typing import Any

import numpy as np

from ._checker.feedback import MARKS, show_html
from ._paper import KINDS, markup
from ._paper.problem import Part, draw


def practice(kind: str, number: int | None = None, **answers: Any) -> None:
    """Show problem `number` of a kind, and check the answers a=, b=, ... that are not `...`.

    Each number gives another problem, and always the same one. Without a number, one is chosen.
    """
    if kind not in KINDS:
        raise ValueError(f"There is no kind of problem {kind!r}. The kinds: {', '.join(KINDS)}.")
    answers = {letter: answer for letter, answer in answers.items() if answer is not ...}
    if number is None and answers:
        raise ValueError(
            f'Say which problem these answers are for, as in practice("{kind}", 1, ...).'
        )
    number = random.randint(2, 9999) if number is None else number
    # A quiz's draws start from another text, so no number here repeats a sheet.
    problem = draw(KINDS[kind], random.Random(f"practice {kind} {number}"))
    parts = markup.lettered(problem)
    if strays := answers.keys() - parts.keys():
        raise ValueError(f"There is no part {min(strays)}. The parts: {', '.join(parts)}.")

    title = f"{problem.title}, number {number}"
    verdicts = {k: _verdict(part, answers[k]) if k in answers else "" for k, part in parts.items()}
    lines = [f"{k}. {part.question} {verdicts[k]}".strip() for k, part in parts.items()]
    questions = markup.parts(
        f"{markup.text(part.question)} <b>{verdicts[k]}</b>" for k, part in parts.items()
    )
    working = markup.parts(map(markup.worked, problem.parts))
    folded = f"<details><summary>The working, once you have tried</summary>{working}</details>"
    body = markup.setting(problem) + questions + folded
    show_html(title, markup.plain([*problem.setting, *lines]), body)


def _verdict(part: Part, answer: Any) -> str:
    expected, got = np.ravel(part.answer), np.ravel(np.array(answer, dtype=object))
    words = expected.dtype.kind == "U"
    if len(got) != len(expected) or not all(isinstance(x, str if words else Real) for x in got):
        one, several = ("label in quotes", "labels in quotes") if words else ("number", "numbers")
        form = f"one {one}" if len(expected) == 1 else f"a list of {len(expected)} {several}"
        quoted = not words and any(isinstance(x, str) for x in got)
        return f"{MARKS['failed']} Give {form}{', without quotes' * quoted}."
    if words:
        right = np.array([word.strip().lower() for word in got]) == expected
    else:
        rounding = np.minimum(0.005, np.abs(expected) / 5)  # to two decimals, but never to 0
        right = np.abs(got.astype(float) - expected) <= rounding + 1e-6
    if right.all():
        return f"{MARKS['passed']} Right."
    first = f" The first wrong entry is number {right.argmin() + 1}." * bool(right.any())
    return f"{MARKS['failed']} Not yet.{first}"
