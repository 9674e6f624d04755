"""What `check` says when no known mistake fits, and whatever a student's function does."""

import sys
import time

import numpy as np
import pytest

import nnlib
from nnlib.course import check, grade
from nnlib.course._checker import feedback
from nnlib.course.exercises.loss_table import log_loss as right
from nnlib.course.exercises.transformer import layer_norm
from nnlib.course.exercises.vanishing_gradients import lstm_step_backward


def with_gradient(change):
    return lambda scores, y: (right(scores, y)[0], change(right(scores, y)[1]))


def unwritten(scores, y):
    raise NotImplementedError


def changes_its_input(scores, y):
    scores -= scores.max(axis=1, keepdims=True)
    return right(scores, y)


def never_ends(scores, y):
    while True:
        try:  # noqa: SIM105
            print("still here")
        except Exception:
            pass


def remembers(scores, y, losses=[]):  # noqa: B006
    losses += list(right(scores, y)[0])
    return losses, right(scores, y)[1]


def keeps_the_backward_pass(scores, y):
    squashed = nnlib.tanh(scores)
    return squashed.sum()


def recurses(scores, y):
    return recurses(scores, y)


def raises(error):
    def answer(scores, y):
        raise error

    return answer


class Unprintable(Exception):
    def __str__(self):
        raise ValueError

    __repr__ = __str__


@pytest.mark.parametrize(
    "answer, said",
    [
        (with_gradient(lambda d: 3 * d), "loss is right. Your output d_scores is 3 times the"),
        (with_gradient(lambda d: d.T), "is the transpose of the right answer"),
        (with_gradient(lambda d: d[0]), "has shape (3,), but should have shape (1, 3)"),
        (with_gradient(lambda d: d * np.nan), "holds NaN or infinity"),
        (lambda s, y: (-right(s, y)[0], -right(s, y)[1]), "has the wrong sign"),
        (lambda s, y: None, "Is the `return` missing?"),
        (lambda s, y: right(s, y)[0], "should return 2 things (loss, d_scores), but it returned 1"),
        (lambda s: s, "could not call your function as log_loss(scores, y)"),
        (changes_its_input, "changed its input scores"),
        (with_gradient(lambda d: d.astype(int)), "an array of ints cuts those off"),
        (remembers, "still holds what earlier calls put into it"),
        (keeps_the_backward_pass, "squashed is a tuple of 2"),
        (np.zeros(3), "Pass the function itself"),
    ],
)
def test_an_unknown_mistake_is_located(answer, said):
    result = check("log_loss", answer)
    assert result.status == "failed" and said in result.message


def test_the_smallest_failing_input_is_shown_with_a_tangent():
    result = check("log_loss", with_gradient(lambda d: d + (len(d) > 1)))
    assert "It fails on two examples" in result.message and "y = [2, 0]" in result.message
    assert "expected d_scores" in result.message and "got d_scores" in result.message
    assert result.tangent[0].startswith(b"\x89PNG")


def test_an_output_that_repeats_a_right_one_is_not_blamed_on_the_order():
    def answer(x, gain, bias):
        out, backward = layer_norm(x, gain, bias)
        return out, lambda d_out: tuple(backward(d_out)[k] for k in (0, 2, 2))

    message = check("layer_norm", answer).message
    assert "d_gain is the same as d_bias" in message and "order" not in message


def test_the_wrong_gate_is_named():
    def answer(*inputs):
        dz, dc_prev = lstm_step_backward(*inputs)
        dz[:, -1] += 1
        return dz, dc_prev

    assert "dz is wrong only in its part for o." in check("lstm_step_backward", answer).message


def test_what_is_only_observed_is_not_called_an_output():
    def answer(a, rate, rng):
        return nnlib.dropout(a, rate**3, rng)

    message = check("dropout", answer).message
    assert "Your fraction of entries dropped" in message and "Your output" not in message


def test_two_known_mistakes_are_both_named():
    result = check("log_loss", lambda s, y: (right(s, y)[0].mean(), nnlib.softmax(s)))
    assert "one loss per example" in result.message and "only the probabilities" in result.message


def test_a_crash_shows_the_students_line_and_shapes_and_nothing_of_the_checker():
    def log_loss(scores, y):
        other = np.ones((5, 2))
        return scores @ other

    message = check("log_loss", log_loss).message
    assert (
        "return scores @ other\n    scores has shape (1, 3)\n    other has shape (5, 2)" in message
    )
    assert "Traceback" not in message and "nnlib" not in message


@pytest.mark.parametrize(
    "answer",
    [
        never_ends,
        recurses,
        raises(SystemExit(1)),
        raises(Unprintable()),
        raises(ValueError("\ud800\x1b[2J" + "x" * 10**6)),
        lambda s, y: (range(10**12), iter(int, 1)),
        lambda s, y: (np.broadcast_to(0.0, (10**6, 10**6)),) * 2,
        lambda s, y: ([[1], [1, 2]], {"a": Unprintable()}),
        lambda s, y: (["a"], [["a", "b", "c"]]),
        lambda s, y: (np.array([1j]), np.array([[None] * 3])),
        lambda s, y: print("noise\n" * 10**6),
    ],
)
def test_whatever_it_does_the_answer_is_short_and_printable(answer):
    tracer = sys.gettrace()
    result = check("log_loss", answer)
    assert result.status == "failed" and len(result.message.encode()) < 3000
    assert "\x1b" not in result.message and sys.gettrace() is tracer


def test_waiting_on_a_busy_machine_fails_no_right_answer():
    def slow(scores, y):
        time.sleep(0.15)
        return right(scores, y)

    assert check("log_loss", slow).status == "passed"


def test_an_interrupt_gets_through():
    with pytest.raises(KeyboardInterrupt):
        check("log_loss", raises(KeyboardInterrupt()))


def test_markup_stays_text(monkeypatch):
    pages = []
    monkeypatch.setattr(feedback, "_display", lambda text, html: pages.append(html))
    check("log_loss", lambda s, y: print("<img src=x>") or raises(ValueError("</pre><i>"))(s, y))
    assert "&lt;img src=x&gt;" in pages[0] and "&lt;/pre&gt;&lt;i&gt;" in pages[0]


def test_a_misspelled_name_gets_a_guess():
    with pytest.raises(ValueError, match="Did you mean 'log_loss'"):
        check("logloss", right)


def test_nnlibs_own_version_passes_but_earns_no_marks():
    def borrowed(scores, y):
        return nnlib.log_loss(scores, y)

    assert check("log_loss", borrowed).status == "passed"
    with pytest.raises(AssertionError, match="earns no marks"):
        grade("log_loss", borrowed)


def test_a_call_into_a_listed_module_earns_no_marks():
    def path_score(scores, transitions, y):
        loss = nnlib.structured_perceptron_loss(scores[None], transitions, y[None])[0]
        return nnlib.viterbi(scores[None], transitions)[1][0] - loss[0]

    result = check("path_score", path_score)
    assert result.status == "passed" and result.borrowed
