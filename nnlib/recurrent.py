"""The recurrent layer, and the backpropagation through time that serves every cell."""

from __future__ import annotations  # or each step would evaluate those of its backward

import numpy as np

from ._checks import at_least
from ._packing import packing_of
from ._types import Activation, Array, Backward, Operation
from .activations import tanh
from .cells import cell_shapes


@cell_shapes(gates=1)
def rnn(
    x: Array, a0: Array, W_ax: Array, W_aa: Array, b: Array,
    *, mask: Array | None = None, activation: Activation = tanh, truncate: int | None = None,
) -> tuple[Array, Backward]:  # fmt: skip
    """a⟨t⟩ = g(x⟨t⟩ W_ax + a⟨t-1⟩ W_aa + b), for t = 1 ... time. The loop over t is `scan`.

    x (batch, time, inputs), a0 (batch, units), W_ax (inputs, units), W_aa (units, units),
    b (units,) -> a (batch, time, units)
    backward(da) -> dx, da0, dW_ax, dW_aa, db

    mask (batch, time) is True at real tokens and padded on the right. The state passes through
    padding unchanged, so a[:, -1] is each sequence's final state.
    With truncate=k the state runs on as ever, but gradients stay within chunks of k steps.
    """

    def rnn_step(from_x: Array, from_a: Array, a_prev: Array) -> tuple[Array, Backward]:
        z = from_x + from_a  # x⟨t⟩ W_ax + b, and a⟨t-1⟩ W_aa
        a, g_backward = (np.tanh(z), None) if activation is tanh else activation(z)

        def backward(da: Array) -> tuple[Array, Array, None]:
            dz = g_backward(da) if g_backward else da * (1 - a * a)  # δ⟨t⟩
            return dz, dz, None  # a sum copies its gradient; a_prev acts only through from_a

        return a, backward

    return scan(rnn_step, x, a0, W_ax, W_aa, b, mask=mask, truncate=truncate)


def scan(
    step: Operation, x: Array, a0: Array, W_ax: Array, W_aa: Array, b: Array,
    *, mask: Array | None = None, truncate: int | None = None,
) -> tuple[Array, Backward]:  # fmt: skip
    """A cell from its step: the loop over time, and the products with W_ax and W_aa.

    step(from_x, from_a, a_prev) -> a, backward is an operation on one time of a batch:
    from_x = x⟨t⟩ W_ax + b and from_a = a⟨t-1⟩ W_aa are (batch, gates · units). If b is longer,
    so is from_x, which then ends in the rest of b. In a wider state, W_aa reads the first
    `units` entries. The rest is as for `rnn`; a cell's `@cell_shapes` checks the arrays.
    """
    at_least(1, truncate=truncate)
    packing, (units, width) = packing_of(mask, *x.shape[:2]), W_aa.shape
    x_rows, a = packing.pack(x), packing.room_for_states(a0)  # a row for each real token

    from_x = b[None].repeat(len(x_rows), axis=0)  # b, once for each token
    from_x[:, :width] += x_rows @ W_ax  # it waits for no state, so one product serves all times
    a_read, step_backwards = a[:, :units], []
    for now, before in packing.steps:  # for t = 1 ... time: the rows of t, and those of t - 1
        from_a = a_read[before].dot(W_aa)  # on small matrices, .dot is a faster @
        a[now], step_backward = step(from_x[now], from_a, a[before])
        step_backwards.append(step_backward)
    states, unpack_backward = packing.unpack_states(a)

    def backward(d_states: Array) -> tuple[Array, ...]:
        da = unpack_backward(d_states)  # begins as e: what the layer above sends to each time
        da_read, W_aa_T = da[:, :units], W_aa.T.copy()
        dz, d_from_a = {}, {}  # by time. In `rnn`, both are δ.
        for t in reversed(range(len(packing.steps))):
            now, before = packing.steps[t]
            dz[t], d_from_a[t], da_direct = step_backwards[t](da[now])
            if truncate and t > 0 and t % truncate == 0:
                continue  # no gradient crosses a chunk's border
            from_next = d_from_a[t].dot(W_aa_T)  # δ⟨t⟩ W_aaᵀ joins e⟨t-1⟩
            da_read[before] += from_next
            if da_direct is not None:  # the path without a matrix, in a cell that has one
                da[before] += da_direct

        # Every time adds its contribution to the same weights: each product sums over all the rows.
        a_prev, dz_rows = a.take(packing.previous, axis=0), packing.join(dz, a.dtype)
        dW_aa = a_prev[:, :units].T @ packing.join(d_from_a, a.dtype)
        dW_ax = x_rows.T @ dz_rows[:, :width]
        db = np.ones(len(x_rows), a.dtype) @ dz_rows  # a bias multiplies 1
        dx, da0 = packing.unpack(dz_rows[:, :width] @ W_ax.T), da[packing.starts]
        return dx, da0, dW_ax, dW_aa, db

    return states, backward
