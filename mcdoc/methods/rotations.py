"""Rotations of a function's inputs that can make Sobol points more accurate.

Each function here gives new axes, as the columns of an orthogonal matrix. Sobol points
are most evenly spread in their first coordinates, so the first axes are the directions
that are expected to matter most. `learn_axes` chooses among the rotations.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Neighbouring inputs often interact, so their given order is worth keeping. They are
# sorted only if sorting reduces their mean position, weighted by importance, by more
# than this factor. It was tuned on the queue and the borehole in
# scripts/benchmark/mean_problems.py.
WORTH_REORDERING = 4 / 3


def input_axes(gradients: Floats) -> Floats:
    """Give the inputs' own axes, sorted by mean squared gradient if that helps clearly.

    These axes suit a sum of terms that each depend on one input, because any rotation
    would mix the terms. `gradients` has a row for each point at which the gradient was
    measured.
    """
    importance = np.sum(gradients**2, axis=0)
    order = np.argsort(-importance, kind="stable")
    axes, positions = np.eye(len(order)), np.arange(1, len(order) + 1)
    if importance @ positions > WORTH_REORDERING * importance[order] @ positions:
        return axes[:, order]
    return axes


def gradient_axes(gradients: Floats) -> Floats:
    """Give the eigenvectors of C = E[∇f ∇fᵀ], with the largest eigenvalue first.

    These suit a smooth function of a few linear combinations of the inputs.

    Liu and Owen (2023), SIAM Journal on Numerical Analysis 61, 495-514.
    """
    eigenvectors = np.linalg.svd(gradients, full_matrices=False)[2]
    return np.linalg.qr(eigenvectors.T, mode="complete")[0]


def slope_axes(slopes: Floats, gradients: Floats) -> Floats:
    """Give the direction of the regression slope, E[Z f(Z)], then the inputs' axes.

    A jump in f makes its gradients misleading, but does not harm this slope. `slopes`
    has a row for each output. Each later axis is made orthogonal to the earlier axes,
    as in the Gram-Schmidt process.
    """
    directions = np.linalg.svd(slopes, full_matrices=False)[2]
    return np.linalg.qr(np.hstack([directions.T, input_axes(gradients)]))[0]


def bridge_axes(steps: int) -> Floats:
    """Give the Brownian bridge, for inputs that are the steps of a path, in order.

    The first axis sets the end of the path W. Each later axis sets a midpoint m, given
    the points a and b on either side:

        W(m) = ((b - m) W(a) + (m - a) W(b)) / (b - a) + Z √((m - a)(b - m) / (b - a))

    These axes need no gradients, so they suit a path with a barrier or a maximum.

    Moskowitz and Caflisch (1996), Mathematical and Computer Modelling 23(8-9), 37-54.
    """
    axes, spans = [np.ones(steps)], [(0, steps)]
    while spans:
        a, b = spans.pop(0)
        if b - a > 1:
            m = (a + b) // 2
            axis = np.zeros(steps)
            axis[a:m], axis[m:b] = 1 / (m - a), -1 / (b - m)
            axes.append(axis)
            spans += [(a, m), (m, b)]
    return np.transpose(axes) / np.linalg.norm(axes, axis=1)
