"""A line's mean squared error and its gradient, computed independently of the lessons."""

import numpy as np


def compute_z_scores(values):
    return (values - values.mean()) / values.std()


def build_design(x):
    return np.column_stack([np.ones(len(x)), x])


def make_gradient(x, y):
    A = build_design(x)
    return lambda w: 2 * A.T @ (A @ w - y) / len(y)


def make_loss(x, y):
    return lambda w: np.mean((y - build_design(x) @ w) ** 2)
