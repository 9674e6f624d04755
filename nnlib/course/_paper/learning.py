"""Problems of lessons 05 to 08: gradients, regularizers and optimizers."""

from random import Random

import numpy as np

from ..._types import Array
from .problem import Part, Problem, all_differ, integers, numbered, show, table, term, total


def shared_nodes(rng: Random) -> Problem | None:
    (a, b), (m,), (k,) = integers(rng, 2, 4, 2), integers(rng, 1, 4, 2), integers(rng, 1, 9)
    u = a * b
    v = u + m * a + k
    du = v + u
    da, db = du * b + u * m, du * a
    if not all_differ([0, a, b, u, v, du, da, db]) or not 1 < abs(v) < 10 or not 1 < abs(du) < 13:
        return None
    return Problem(
        "Backward through a graph",
        [
            f"Let u = a·b, v = u + {term(m)}·a + {term(k)}, and f = u·v. "
            f"The inputs are a = {show(a)} and b = {show(b)}."
        ],
        [
            Part(
                "Find u, v and f.",
                [u, v, u * v],
                [f"u = {total((a, b))}", f"v = {total(u, (m, a), k)}", f"f = {total((u, v))}"],
            ),
            Part("Find ∂f/∂v.", u, ["Only f uses v, and the slope of that edge is u."]),
            Part(
                "Find ∂f/∂u, over all paths.",
                du,
                [f"f uses u with slope v, and v uses u with slope 1: {total(v, (u, 1))}"],
            ),
            Part(
                "Find ∂f/∂a and ∂f/∂b.",
                [da, db],
                [
                    f"u uses a with slope b, and v uses it with slope {show(m)}: {total((du, b), (u, m))}",
                    f"Only u uses b, with slope a: {total((du, a))}",
                ],
            ),
        ],
        {"a": a, "b": b, "m": m, "k": k},
    )


def backward_pass(rng: Random) -> Problem | None:
    x, z, W1 = integers(rng, 2, 4, 2), integers(rng, 3, 5, 2), integers(rng, (3, 2), 4)
    ds = np.array(rng.choice([[1, -1], [-1, 1]]))
    a, da = np.maximum(z, 0), W1 @ ds
    dz, j = da * (z > 0), rng.randrange(2)
    if np.sign(z).sum() != 1 or not all_differ([0, *da], z, x):
        return None
    return Problem(
        "A backward pass",
        [
            "A net computes z = xW^{(0)} + b^{(0)}, then a = ReLU(z), and then "
            f"s = aW^{{(1)}} + b^{{(1)}}. For x = {show(x)}, the forward pass has found "
            f"z = {show(z)}. The loss's gradient for the scores is ds = {show(ds)}.",
            table("W^{(1)}", numbered("s", 2), numbered("a", 3), W1),
        ],
        [
            Part(
                "Find the column of dW^{(1)} that belongs to s_{2}.",
                a * ds[1],
                [f"Each weight's input times ds_{{2}}: {show(a)}·{term(ds[1])}"],
            ),
            Part(
                "Find da.",
                da,
                [f"{name} = {total(*zip(ds, row))}" for name, row in zip(numbered("da", 3), W1)],
            ),
            Part("Find dz.", dz, [f"Multiply da by ReLU's slopes at z, which are {show(z > 0)}."]),
            Part(
                f"Find the row of dW^{{(0)}} that belongs to x_{{{j + 1}}}.",
                x[j] * dz,
                [f"The input times dz: {term(x[j])}·{show(dz)}"],
            ),
        ],
        {"x": x, "z": z, "W1": W1, "ds": ds, "row": j},
    )


def proximal_step(rng: Random) -> Problem | None:
    w, d, strength = integers(rng, 3, 6), integers(rng, 3, 6), rng.choice([2, 3, 4])
    u, amount = w - d / 2, strength / 2
    soft = np.sign(u) * np.maximum(np.abs(u) - amount, 0)
    subgradient = u - amount * np.sign(w)
    # One weight stays positive, one stays negative, and the third would jump across 0.
    if sorted(np.sign(soft)) != [-1, 0, 1] or amount in np.abs(u) or (np.sign(u * w) != 1).any():
        return None
    return Problem(
        "A proximal step",
        [
            f"The objective is a loss plus the L1 penalty λ·Σ|w|, with λ = {strength}. "
            "The loss alone has the gradient d. The learning rate is η = 0.5.",
            table("", numbered("w", 3), ["weight", "d"], [w, d]),
        ],
        [
            Part(
                "Find λ·Σ|w|.",
                strength * np.abs(w).sum(),
                [f"{strength}·({_sum(np.abs(w))})"],
            ),
            Part("Take a step on the loss alone.", u, [f"w − ηd = {show(w)} − {show(d / 2)}"]),
            Part(
                "Finish the proximal step.",
                soft,
                [
                    f"Move each weight toward 0 by ηλ = {show(amount)}.",
                    f"{show(u[soft == 0][0])} is closer to 0 than that, so it stops at 0.",
                ],
            ),
            Part(
                "Start again from w, and take a subgradient step on the whole objective.",
                subgradient,
                [f"w − ηd − ηλ·sign(w) = {show(u)} − {show(amount * np.sign(w))}"],
            ),
        ],
        {"w": w, "d": d, "strength": strength},
    )


def decay_and_dropout(rng: Random) -> Problem | None:
    w, d, strength = integers(rng, 2, 9, 2), integers(rng, 2, 9), rng.choice([1, 2])
    a, d_out = np.abs(integers(rng, 3, 9)), integers(rng, 3, 6)
    rate, kept = rng.choice([0.6, 0.75, 0.8]), np.arange(3) != rng.randrange(3)
    factor, scale = 1 - 0.2 * strength, 1 / (1 - rate)
    stepped = factor * w - d / 10
    if not all_differ(np.abs(w), np.abs(d), a, d_out, [0, *stepped.round(9)]):
        return None
    return Problem(
        "Weight decay and dropout",
        [
            f"The objective is a loss plus the L2 penalty λ·Σw², with λ = {strength}. At "
            f"w = {show(w)}, the loss alone has the gradient d = {show(d)}. SGD has η = 0.1.",
            f"A layer's output is a = {show(a)}. Dropout with the rate r = {rate} follows it, and "
            f"this time it drops a_{{{kept.argmin() + 1}}} alone.",
        ],
        [
            Part(
                "By which factor does the penalty shrink w in each step?",
                factor,
                [f"Its gradient is 2λw, so w − η·2λw = (1 − 2·0.1·{strength})·w."],
            ),
            Part("Find w after one step.", stepped, [f"{show(factor)}·{show(w)} − {show(d / 10)}"]),
            Part(
                "Find dropout's output in training.",
                a * kept * scale,
                [
                    f"What is kept is divided by 1 − r = {show(1 - rate)}, which multiplies it by {scale:g}."
                ],
            ),
            Part(
                f"That output gets the gradient {show(d_out)}. Find da.",
                d_out * kept * scale,
                [f"It goes back through the same mask and factor, {show(kept * scale)}."],
            ),
        ],
        {"w": w, "d": d, "strength": strength, "a": a, "d_out": d_out, "rate": rate, "kept": kept},
    )


def optimizer_steps(rng: Random) -> Problem | None:
    scale, sides = rng.randint(1, 4), rng.choice([[3, 4], [4, 3]])  # so that √G is a whole number
    first, second = scale * integers(rng, 2, 1) * sides
    (theta,), eta, beta = integers(rng, 1, 9), rng.choice([0.1, 0.5, 2]), rng.choice([0.5, 0.8])
    u = beta * first + second
    sgd, momentum = theta - eta * (first + second), theta - eta * (first + u)
    adagrad = theta - eta * np.cumsum([np.sign(first), second / (5 * scale)])
    if not all_differ(np.round([0, theta, sgd, momentum, *adagrad], 9)):
        return None
    start = f"{show(theta)} − {eta}·"
    return Problem(
        "Three optimizers",
        [
            f"A parameter starts at θ = {show(theta)}. Its gradient is {show(first)} in step 1 and "
            f"{show(second)} in step 2, whichever optimizer is used. The learning rate is η = {eta}."
        ],
        [
            Part(
                "Find θ after the second step of SGD.", sgd, [f"{start}({_sum([first, second])})"]
            ),
            Part(
                f"Find θ after the second step with momentum, β = {beta}. The velocity u starts at 0.",
                momentum,
                [
                    f"u_{{1}} = {show(first)}, and u_{{2}} = {total((beta, first), second)}",
                    f"θ − η·(u_{{1}} + u_{{2}}) = {start}({_sum([first, u])})",
                ],
            ),
            Part(
                "Find θ after each of AdaGrad's two steps, with ε = 0.",
                adagrad,
                [
                    f"G_{{1}} = {first**2}, so θ_{{1}} = {start}{term(first)} / {abs(first)}",
                    f"G_{{2}} = {total(first**2, second**2)}, so θ_{{2}} = "
                    f"{show(adagrad[0])} − {eta}·{term(second)} / {5 * scale}",
                ],
            ),
        ],
        {"theta": theta, "gradients": [first, second], "eta": eta, "beta": beta},
    )


def _sum(values: list[float] | Array) -> str:
    return " + ".join(map(term, values))
