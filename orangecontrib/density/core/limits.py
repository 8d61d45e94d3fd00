"""How much input is accepted. Each check runs before the memory is allocated."""

from .arrays import Floats

MAX_ROWS = 5_000_000
MAX_CELLS = 250_000_000  # rows x columns: 2 GB for each copy
MAX_ARCS = 250_000_000  # rows x neighbors: 3 GB of indices and distances
MAX_PAIRWISE_ROWS = 100_000  # for methods that visit every pair of rows


class InputError(ValueError):
    """Input that cannot be clustered. The message is written for the user."""


def check_table(n_rows: int, n_columns: int) -> None:
    if n_rows > MAX_ROWS:
        raise InputError(
            f"The data has {n_rows:,} rows; the limit is {MAX_ROWS:,}. "
            "Cluster a sample, then label the other rows from it."
        )
    if n_rows * n_columns > MAX_CELLS:
        raise InputError(
            f"{n_rows:,} rows by {n_columns:,} columns exceed the limit of "
            f"{MAX_CELLS:,} values. Use fewer columns or a sample of the rows."
        )


def check_arcs(n_points: int, n_neighbors: int) -> None:
    if n_points * n_neighbors > MAX_ARCS:
        most = MAX_ARCS // n_points // 2 - 1  # some methods list twice as many as they are given
        raise InputError(
            f"So many neighbors for each of {n_points:,} rows need too much memory. "
            f"Use at most {most:,} neighbors, or a sample of the rows."
        )


def check_pairwise(n_points: int) -> None:
    if n_points > MAX_PAIRWISE_ROWS:
        raise InputError(
            f"Classic density peaks compares all pairs of rows and takes at most "
            f"{MAX_PAIRWISE_ROWS:,} distinct rows; the data has {n_points:,}. "
            "Use a method based on neighbors, or a sample of the rows."
        )


def check_weights(weights: Floats) -> None:
    if weights.min() < 0 or not weights.any():
        raise InputError("The weights of the rows cannot be negative, nor all zero or missing.")
