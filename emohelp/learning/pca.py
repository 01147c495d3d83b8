"""Principal components of more rows than fit in memory."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import iadd

import numpy as np

BLOCK = 6000


def principal_components(
    blocks: Callable[[], Iterable[np.ndarray]], variance: float
) -> dict[str, np.ndarray]:
    """The fewest components of the standardised rows that keep ``variance`` of their variance.

    ``blocks()`` yields the rows a few at a time, and is called twice. Returns ``mean``, ``axes``
    and each component's ``shares``: ``(rows - mean) @ axes`` are the scores, with a mean variance
    of one.
    """
    mean, spread, count = _moments(blocks())
    standardised = ((block - mean) / spread for block in _regroup(blocks()))
    if count < min(len(mean), BLOCK):  # few rows: their dot products have the same eigenvalues
        rows = next(standardised)
        products = rows @ rows.T
        total = np.trace(products)
        values, left = _leading_eigenpairs(products, variance * total)
        vectors = rows.T @ left / np.sqrt(np.maximum(values, 1e-12))
    else:
        scatter = reduce(iadd, (block.T @ block for block in standardised))
        total = np.trace(scatter)
        values, vectors = _leading_eigenpairs(scatter, variance * total)
    kept = min(int(np.searchsorted(np.cumsum(values), variance * total)) + 1, len(values))
    vectors = vectors[:, :kept]
    # An eigenvector's sign is arbitrary, and would differ between processors.
    vectors = vectors * np.sign(np.cos(np.arange(len(mean)) ** 2.0) @ vectors)
    axes = vectors / spread[:, None] / np.sqrt(values[:kept].mean() / count)
    return {"mean": mean, "axes": axes.astype(np.float32), "shares": values[:kept] / total}


def _moments(blocks: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray, int]:
    count, sums = 0, np.zeros((2, 1))
    for block in blocks:
        count += len(block)
        sums = sums + np.stack([block.sum(axis=0), np.einsum("ij,ij->j", block, block)])
    mean, square = sums / count
    spread = np.sqrt(np.maximum(square - mean**2, 0))
    spread = np.maximum(spread, 0.01 * spread.mean() + 1e-12)  # do not blow up a constant column
    return mean.astype(np.float32), spread.astype(np.float32), count


def _regroup(blocks: Iterable[np.ndarray]) -> Iterable[np.ndarray]:
    """Blocks tall enough for BLAS to run at full speed."""
    waiting: list[np.ndarray] = []
    rows = 0
    for block in blocks:
        waiting.append(block)
        rows += len(block)
        if rows >= BLOCK:
            yield np.concatenate(waiting)
            waiting, rows = [], 0
    if waiting:
        yield np.concatenate(waiting)


def _leading_eigenpairs(matrix: np.ndarray, mass: float) -> tuple[np.ndarray, np.ndarray]:
    """Eigenpairs, largest first, whose values sum to ``mass`` or more, by subspace iteration."""
    width = 1000
    while width < len(matrix) // 2:
        basis = matrix[:, np.random.default_rng(0).permutation(len(matrix))[:width]]
        try:
            for _ in range(2):
                basis = matrix @ _orthonormal(basis)
            basis = _orthonormal(basis)
        except np.linalg.LinAlgError:  # the matrix has fewer independent directions than that
            break
        values, rotation = np.linalg.eigh(basis.T @ (matrix @ basis))
        if values[width // 10 :].sum() >= mass:  # the last few converge slowly: leave a margin
            return values[::-1], basis @ rotation[:, ::-1].copy()
        width = width * 3 // 2
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors[:, ::-1]


def _orthonormal(basis: np.ndarray) -> np.ndarray:
    """Cholesky QR, in double precision since it squares the condition number."""
    wide = basis.astype(np.float64)
    return basis @ np.linalg.inv(np.linalg.cholesky(wide.T @ wide)).T.astype(np.float32)
