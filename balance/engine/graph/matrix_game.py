"""Solves a small zero-sum matrix game by the simplex method, in floats or in fractions.

A solution meets millions of these inside compiled code, where SciPy's `linprog` cannot be called.
"""

from typing import Any


def solve_matrix(table: Any, labels: Any, rows: int, columns: int, mixes: Any, at: int, tolerance: Any) -> Any:
    """The value to the row player, who wants it high. The rows' mix and then the columns' go to `mixes`, from `at`.

    `table` holds the payoffs with a spare column and row, and is used up. `labels` is room for the rows and columns.
    """
    width = columns + 1
    low = high = table[0]
    for row in range(rows):
        for column in range(columns):
            low, high = min(low, table[row * width + column]), max(high, table[row * width + column])
    zero = high - high
    span = high - low if high - low > tolerance else zero + 1
    for row in range(rows + 1):
        for column in range(width):
            edge = zero + (column == columns) - (row == rows)
            inside = row < rows and column < columns
            table[row * width + column] = (table[row * width + column] - low) / span + 1 if inside else edge
    for label in range(rows + columns):
        labels[label], mixes[at + label] = label, zero
    while _pivot(table, labels, rows, columns, tolerance):
        pass
    corner = table[rows * width + columns]
    for column in range(columns):
        if labels[rows + column] < rows and table[rows * width + column] > tolerance:
            mixes[at + labels[rows + column]] = table[rows * width + column] / corner
    for row in range(rows):
        if labels[row] >= rows and table[row * width + columns] > tolerance:
            mixes[at + labels[row]] = table[row * width + columns] / corner
    return low + span * (1 / corner - 1)


def _pivot(table: Any, labels: Any, rows: int, columns: int, tolerance: Any) -> bool:
    """One step, by Bland's rule, which cannot go round in circles. False if there is none to take."""
    width, row, column = columns + 1, -1, -1
    for each in range(columns):
        if table[rows * width + each] < -tolerance and (column < 0 or labels[rows + each] < labels[rows + column]):
            column = each
    least = table[0]
    for each in range(rows if column >= 0 else 0):
        if table[each * width + column] > 1000 * tolerance:
            ratio = table[each * width + columns] / table[each * width + column]
            if row < 0 or ratio < least - tolerance or (ratio <= least + tolerance and labels[each] < labels[row]):
                row, least = each, ratio
    if row < 0:
        return False
    pivot = table[row * width + column]
    for other in range(rows + 1):
        if other != row:
            factor = table[other * width + column] / pivot
            for each in range(width):
                table[other * width + each] -= factor * table[row * width + each]
            table[other * width + column] = -factor
    for each in range(width):
        table[row * width + each] /= pivot
    table[row * width + column] = 1 / pivot
    labels[row], labels[rows + column] = labels[rows + column], labels[row]
    return True
