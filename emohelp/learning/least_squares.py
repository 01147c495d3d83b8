"""Penalised least squares, with each row's prediction from a fit that lacks its group."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack

from emohelp.learning.classifier import inner_folds

Rows = Callable[[np.ndarray], np.ndarray]
BLOCK = 2000


def solutions(
    rows: Rows,
    wanted: np.ndarray,
    importance: np.ndarray,
    groups: np.ndarray,
    penalties: Sequence[float],
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each penalty: weights (features + 1, outputs) with the bias last, and held-out outputs.

    ``rows(numbers)`` gives those rows of the inputs, so that a tall table is never copied whole.
    A penalty is relative to a row's mean squared length.
    """
    root = np.sqrt(importance)[:, None].astype(np.float32)
    sample = rows(np.arange(0, len(wanted), -(-len(wanted) // BLOCK)))
    constant = float(np.linalg.norm(sample)) / len(sample) ** 0.5 + 1e-6  # a nearly free bias

    def design(numbers: np.ndarray) -> np.ndarray:
        block = np.full((len(numbers), sample.shape[1] + 1), constant, np.float32)
        block[:, :-1] = rows(numbers)
        block *= root[numbers]
        return block

    solve = _wide if len(wanted) <= sample.shape[1] else _tall
    ridges = [penalty * constant**2 for penalty in penalties]
    for weights, held_out in solve(design, (wanted * root).astype(np.float32), groups, ridges):
        weights[-1] *= constant
        yield weights, held_out / root


def _wide(
    design: Rows, wanted: np.ndarray, groups: np.ndarray, ridges: list[float]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """With ``A = (X X' + ridge)^-1``, a left-out group g has residuals ``A[g, g]^-1 (A y)[g]``."""
    inputs = design(np.arange(len(wanted)))
    products = inputs @ inputs.T
    for ridge in ridges:
        inverse = np.triu(lapack.spotri(_factor(products.copy(), ridge)[0], overwrite_c=True)[0])
        inverse += np.triu(inverse, 1).T
        duals = inverse @ wanted
        held_out = wanted.astype(float)
        for group in np.unique(groups):
            own = np.flatnonzero(groups == group)
            held_out[own] -= np.linalg.solve(inverse[np.ix_(own, own)], duals[own])
        yield inputs.T @ duals, held_out


def _tall(
    design: Rows, wanted: np.ndarray, groups: np.ndarray, ridges: list[float]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Groups are left out in three folds, by subtracting each fold's share of ``X' X``."""
    folds = [np.array_split(own, len(own) // BLOCK + 1) for _, own in inner_folds(groups, 3)]
    scatters, moments = [], []
    for blocks in folds:
        scatter = moment = 0
        for numbers in blocks:
            block = design(numbers)
            scatter += block.T @ block
            moment += block.T @ wanted[numbers]
        scatters.append(scatter)
        moments.append(moment)

    def fit(ridge: float, left_out: int | None) -> np.ndarray:
        kept = [fold for fold in range(len(folds)) if fold != left_out]
        factor = _factor(np.asarray(sum(scatters[fold] for fold in kept)), ridge)
        return cho_solve(factor, sum(moments[fold] for fold in kept), check_finite=False)

    for ridge in ridges:
        held_out = np.zeros(wanted.shape)
        for fold, blocks in enumerate(folds):
            weights = fit(ridge, fold)
            for numbers in blocks:
                held_out[numbers] = design(numbers) @ weights
        yield fit(ridge, None), held_out


def _factor(matrix: np.ndarray, ridge: float) -> tuple[np.ndarray, bool]:
    matrix[np.diag_indices_from(matrix)] += ridge
    return cho_factor(matrix.T, overwrite_a=True, check_finite=False)
