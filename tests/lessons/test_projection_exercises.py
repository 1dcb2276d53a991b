"""Lesson 2's exercises and problems, against correct and incorrect answers."""

import numpy as np
import pytest
from pytest import approx

from answers import copy_into, make_answers_test
from plumbfit import angle, project, projection_matrix
from plumbfit.lessons import projection as lesson
from plumbfit.lessons.projection import exercises

pytestmark = pytest.mark.filterwarnings("error")


def get_point(figure, name):
    return figure.drawn(name)[0]


def test_the_problems_answers_by_other_routes():
    b, a = np.array([5, 4, 7]), np.array([1, 2, 2])
    p = project(b, a)
    assert exercises.line_by_hand.check(w=p[0], p=p, r=b - p).status == "right"
    slope, intercept = np.polyfit([0, 1, 2], [0, 5, 4], 1)
    heights = intercept + slope * np.arange(3)
    assert exercises.plane_by_hand.check(w=(intercept, slope), p=heights).status == "right"
    figure = lesson.drop_the_perpendicular([1, -1], [-1, 3])
    assert round(np.degrees(angle([1, -1], [-1, 3]))) == 153
    circle = figure.drawn("closer to b than the guess")
    figure.set(w=-3.0)
    assert figure.drawn("closer to b than the guess") == approx(circle)
    figure.set(b=(0, 4))
    assert get_point(figure, "p") == approx([-2, 2])


norm, inv = np.linalg.norm, np.linalg.inv


def remove_shadow(v, a):
    return v - np.dot(v, a) / np.dot(a, a) * a


test_cosine = make_answers_test(
    exercises.cosine,
    honest=[
        lambda u, v: np.dot(u / norm(u), v / norm(v)),
        lambda u, v: sum(x * y for x, y in zip(u, v, strict=True)) / (u @ u * (v @ v)) ** 0.5,
        lambda u, v: (u @ u + v @ v - (u - v) @ (u - v)) / (2 * norm(u) * norm(v)),
        lambda u, v: float(np.clip(np.sum(u * v) / norm(u) / norm(v), -1, 1)),
        lambda u, v: np.inner(u, v) / np.sqrt(np.sum(u**2) * np.sum(v**2)),
    ],
    wrong=[
        (lambda u, v: np.cos(angle(u, v)), "did the work"),
        (lambda u, v: abs(u @ v) / norm(u) / norm(v), "sign"),
        (lambda u, v: u @ v / (len(u) * len(v)), "counts the entries"),
        (lambda u, v: u @ v / (sum(u ^ 2) * sum(v ^ 2)) ** 0.5, "**"),
        lambda u, v: (u[0] * v[0] + u[1] * v[1]) / norm(u) / norm(v),
        lambda u, v: u @ v / (norm(u) * norm(v) + 1e-9),
        lambda u, v: round(u @ v / norm(u) / norm(v), 4),
        (lambda u, v: np.dot(u, v) / norm(u) * norm(v), "brackets"),
        (lambda u, v: np.dot(u, v) / (np.dot(u, u) * np.dot(v, v)), "square root"),
        (lambda u, v: copy_into(u, u / norm(u)) @ v / norm(v), "zeros_like"),
        lambda u, v: u @ v / (norm(u) + norm(v)),
        lambda u, v: np.cos(np.arctan2(u[1], u[0]) - np.arctan2(v[1], v[0])),
    ],
)

test_onto_line = make_answers_test(
    exercises.onto_line,
    honest=[
        lambda b, a: list(np.outer(a, a) @ b / np.sum(a**2)),
        lambda b, a: (a / norm(a)) @ b * a / norm(a),
        lambda b, a: a * np.dot(a.T, b) / np.dot(a.T, a),
        lambda b, a: [sum(a * b) / sum(a * a) * entry for entry in a],
        lambda b, a: a[:, None] @ a[None] @ b[:, None] / norm(a) ** 2,
    ],
    wrong=[
        (lambda b, a: project(b, a), "did the work"),
        (lambda b, a: projection_matrix(a) @ b, "did the work"),
        (lambda b, a: (a @ b) / a @ a * a, "brackets"),
        (lambda b, a: (a @ b) / (b @ b) * a, "bᵀb"),
        lambda b, a: abs(a @ b) / (a @ a) * a,
        lambda b, a: (a @ b) // (a @ a) * a,
        lambda b, a: (a @ b) / (a @ a) * b,
        lambda b, a: (a @ b) / (a @ a + 1e-12) * a,
        (lambda b, a: copy_into(a, (a @ b) / (a @ a) * a), "zeros_like"),
        (lambda b, a: np.dot(a, b) / norm(a) * a, "not by aᵀa"),
        (lambda b, a: np.dot(a, b) / np.dot(a, a), "the multiple w"),
        lambda b, a: norm(b) * (a @ b / norm(a) / norm(b)) * a / norm(a),
        lambda b, a: a * b / (a * a) * a,
    ],
)

test_line_matrix = make_answers_test(
    exercises.line_matrix,
    honest=[
        lambda a: a[:, None] * a / norm(a) ** 2,
        lambda a: [[x * y / sum(a * a) for y in a] for x in a],
        lambda a: a.reshape(-1, 1) @ a.reshape(1, -1) / (a @ a),
        lambda a: np.outer(a / norm(a), a / norm(a)),
        lambda a: np.column_stack([(a @ e) / (a @ a) * a for e in np.eye(len(a))]),
    ],
    wrong=[
        (lambda a: projection_matrix(a), "did the work"),
        (lambda a: a @ a.T / (a.T @ a), "np.outer"),
        lambda a: a.reshape(2, 1) @ a.reshape(1, 2) / (a @ a),
        lambda a: np.abs(np.outer(a, a)) / (a @ a),
        lambda a: np.diag(a * a) / (a @ a),
        lambda a: np.outer(a, a) / a @ a,
        (lambda a: copy_into(a, np.outer(a, a) / (a @ a)), "zeros_like"),
        (lambda a: np.outer(a, a) / np.sqrt(a @ a), "not by aᵀa"),
        lambda a: np.outer(a, a) / len(a),
        lambda a: np.outer(a, 1 / a) / len(a),
    ],
)

test_onto_columns = make_answers_test(
    exercises.onto_columns,
    honest=[
        lambda b, A: A @ inv(A.T @ A) @ A.T @ b,
        lambda b, A: np.linalg.qr(A).Q @ np.linalg.qr(A).Q.T @ b,
        lambda b, A: A @ np.linalg.lstsq(A, b, rcond=None)[0],
        lambda b, A: A.dot(np.linalg.solve(A.T.dot(A), A.T.dot(b))),
        lambda b, A: A @ inv(A.T @ A) @ A.T @ b.reshape(-1, 1),
    ],
    wrong=[
        (lambda b, A: project(b, A), "did the work"),
        (lambda b, A: sum((a @ b) / (a @ a) * a for a in A.T), "perpendicular"),
        (lambda b, A: A @ (A.T @ A) ** -1 @ A.T @ b, "entry by entry"),
        lambda b, A: A @ np.linalg.solve(A, b),
        lambda b, A: remove_shadow(b, np.cross(A[:, 0], A[:, 1])),
        lambda b, A: A @ inv(A.T @ A + 1e-9 * np.eye(A.shape[1])) @ A.T @ b,
        lambda b, A: b,
        (lambda b, A: copy_into(b, A @ inv(A.T @ A) @ A.T @ b), "zeros_like"),
        (lambda b, A: inv(A.T @ A) @ A.T @ b, "coefficients"),
        (lambda b, A: A @ (A.T @ b), "leaves out"),
        lambda b, A: A @ A.T @ inv(A @ A.T) @ b,
        lambda b, A: A[:, :2] @ np.linalg.lstsq(A[:, :2], b)[0],
    ],
)

test_straighten = make_answers_test(
    exercises.straighten,
    honest=[
        lambda a1, a2: a2 - project(a2, a1),
        lambda a1, a2: remove_shadow(a2, a1),
        lambda a1, a2: (np.eye(len(a1)) - np.outer(a1, a1) / (a1 @ a1)) @ a2,
        lambda a1, a2: a2 - (a2 @ (a1 / norm(a1))) * a1 / norm(a1),
        lambda a1, a2: [y - sum(a1 * a2) / sum(a1**2) * x for x, y in zip(a1, a2, strict=True)],
    ],
    wrong=[
        (lambda a1, a2: remove_shadow(a1, a2), "Keep a₁"),
        (lambda a1, a2: remove_shadow(a2, a1) / norm(remove_shadow(a2, a1)), "length 1"),
        lambda a1, a2: -remove_shadow(a2, a1),
        lambda a1, a2: a2 - (a1 @ a2) / (a2 @ a2) * a1,
        lambda a1, a2: a2 - a1,
        (lambda a1, a2: copy_into(a2, remove_shadow(a2, a1)), "zeros_like"),
        (lambda a1, a2: a2 - np.dot(a1, a2) * a1, "Divide the shadow"),
        lambda a1, a2: a2 - abs(a1 @ a2) / (a1 @ a1) * a1,
        lambda a1, a2: a2 - (a1 @ a2) / (a1 @ a1),
        lambda a1, a2: np.array([-a1[1], a1[0]]),
    ],
)

test_straighten_third = make_answers_test(
    exercises.straighten_third,
    honest=[
        lambda a1, a2, a3: remove_shadow(remove_shadow(a3, a1), remove_shadow(a2, a1)),
        lambda a1, a2, a3: a3 - project(a3, a2) - project(a3, remove_shadow(a1, a2)),
        lambda a1, a2, a3: a3 - project(a3, np.column_stack([a1, a2])),
        lambda a1, a2, a3: remove_shadow(remove_shadow(a3, a2), remove_shadow(a1, a2)),
        lambda a1, a2, a3: a3 - a3 @ np.linalg.pinv([a1, a2]) @ [a1, a2],
    ],
    wrong=[
        (lambda a1, a2, a3: remove_shadow(remove_shadow(a3, a1), a2), "Straighten a₂"),
        lambda a1, a2, a3: remove_shadow(a3, remove_shadow(a2, a1)),
        lambda a1, a2, a3: remove_shadow(a3, a1),
        (lambda a1, a2, a3: project(a3, np.column_stack([a1, a2])), "Subtract it"),
        lambda a1, a2, a3: project(a3, np.cross(a1, a2)),
        lambda a1, a2, a3: a3 - project(a3, a1) - project(a3, remove_shadow(a1, a2)),
        lambda a1, a2, a3: copy_into(a3, a3 - project(a3, np.column_stack([a1, a2]))),
    ],
)
