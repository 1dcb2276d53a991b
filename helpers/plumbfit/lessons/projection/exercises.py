"""Five functions to write and five problems, with the mistakes that each check knows by name."""

import numpy as np
from numpy.linalg import norm, solve

from plumbfit import angle, project, projection_matrix
from plumbfit.lessons.projection import formulas
from plumbfit.practice import Calculation, Exercise, Problem, make_cases

_INDEPENDENT = make_cases(
    ([2, 3], [-2, -1]),
    ([2, 3.5, 2], [3, 0.25, -1]),
    ([2, 1, 0], [-1, 2, 5]),
    ([1, -2, 4], [0, 0, -3]),
    ([1e-4, -3e-4], [2e-5, 7e-5]),
    ([1200.0, -350, 80, 0, 45], [0.3, 0.1, -0.7, 0.2, 0.9]),
)
_PAIRS = _INDEPENDENT + make_cases(([1.0, 2], [-3.0, -6]), ([2.0], [0.5]))

cosine = Exercise(
    formulas.cosine,
    cases=make_cases(([3, 4], [2, 0]), *_PAIRS),
    hint="The dot product is `u @ v`, and the length of u is `np.sqrt(u @ u)`.",
    mistakes={
        "That is the dot product. Divide it by both lengths.": lambda u, v: u @ v,
        "That is the shadow of u. Divide by ‖u‖ too.": lambda u, v: u @ v / norm(v),
        "`u @ u` is the length squared. Take its square root.": (
            lambda u, v: u @ v / (u @ u) / (v @ v)
        ),
        "You multiplied by ‖v‖. Put brackets round the product of the two lengths.": (
            lambda u, v: u @ v / norm(u) * norm(v)
        ),
        "Those are L1 lengths. The formula needs the square root of the sum of squares.": (
            lambda u, v: u @ v / norm(u, 1) / norm(v, 1)
        ),
        "`len(u)` counts the entries. The length of the arrow is `np.sqrt(u @ u)`.": (
            lambda u, v: u @ v / len(u) / len(v)
        ),
        "Keep the sign. Beyond 90° the cosine is negative.": (
            lambda u, v: abs(formulas.cosine(u, v))
        ),
        "That is the angle. Return its cosine.": lambda u, v: np.arccos(formulas.cosine(u, v)),
        "`u * v` multiplies entry by entry, but does not add. Use `u @ v`.": (
            lambda u, v: u * v / norm(u) / norm(v)
        ),
    },
    ready_made=[angle],
)

onto_line = Exercise(
    formulas.onto_line,
    cases=make_cases(([1, 3], [1, 1]), *_PAIRS, ([0.0, 0], [2.0, 1])),
    hint="Find the multiple w from two dot products, then return `w * a`.",
    mistakes={
        "You divided by ‖a‖, not by aᵀa. Your p would grow whenever a does.": (
            lambda b, a: a @ b / norm(a) * a
        ),
        "You did not divide by aᵀa. That works only when a has length 1.": lambda b, a: a @ b * a,
        "You divided by bᵀb. Divide by aᵀa.": lambda b, a: a @ b / (b @ b) * a,
        "That is the multiple w. The projection is the vector wa.": lambda b, a: a @ b / (a @ a),
        "Python reads `/ a @ a` from left to right. Put brackets round `a @ a`.": (
            lambda b, a: a @ b / a @ a * a
        ),
        "You projected a onto b. The answer should be a multiple of a.": (
            lambda b, a: formulas.onto_line(a, b)
        ),
        "That is the residual b − p. Return p.": lambda b, a: b - formulas.onto_line(b, a),
    },
    ready_made=[project, projection_matrix],
)

line_matrix = Exercise(
    formulas.line_matrix,
    cases=make_cases(([1, 1],), *((a,) for _, a in _PAIRS)),
    hint="`np.outer(a, a)` is the matrix aaᵀ, and `a @ a` is the number aᵀa.",
    mistakes={
        "`.T` does nothing to a vector in numpy, so `a @ a.T` is a number. Use `np.outer`.": (
            lambda a: a @ a.T / (a.T @ a)
        ),
        "`a * a` only squares each entry. `np.outer(a, a)` multiplies every pair.": (
            lambda a: a * a / (a @ a)
        ),
        "That is aaᵀ. Divide it by aᵀa.": lambda a: np.outer(a, a),
        "You divided by ‖a‖, not by aᵀa.": lambda a: np.outer(a, a) / norm(a),
        "That is I − P, which keeps the residual. Return P.": (
            lambda a: np.eye(len(a)) - formulas.line_matrix(a)
        ),
    },
    ready_made=[project, projection_matrix],
)

onto_columns = Exercise(
    formulas.onto_columns,
    cases=make_cases(
        ([0, 4, 2], [[1, 3], [1, 0], [-1, -1]]),
        ([0.5, 6, -2.25], [[1, 1], [1, -1.5], [1, -2]]),
        ([1, 6, 2, 11], [[1, 0, 0], [1, 2, 2], [1, 1, 4], [1, 4, 6]]),
        ([2, 3.5], [[2.0], [1]]),
        ([300.0, -700], [[1.0, 2], [3, 5]]),
        ([2.0, -1, 5], [[1e-4, 2e-4], [3e-4, 0], [-1e-4, 1e-4]]),
        ([0.0, 0, 2], [[0, 1.5], [2, 1], [0, 0]]),
    ),
    hint="`np.linalg.solve(A.T @ A, A.T @ b)` gives w. One more product turns w into p.",
    mistakes={
        "Those are the coefficients w. The projection is Aw.": lambda b, A: solve(A.T @ A, A.T @ b),
        "You added the shadows on each column. That needs perpendicular columns.": (
            lambda b, A: A @ (A.T @ b / (A * A).sum(axis=0))
        ),
        "AAᵀb leaves out (AᵀA)⁻¹. That needs perpendicular columns of length 1.": (
            lambda b, A: A @ A.T @ b
        ),
        "`1 / M` and `M ** -1` act entry by entry. The inverse is `np.linalg.inv(M)`.": (
            lambda b, A: A @ (1 / (A.T @ A)) @ A.T @ b
        ),
        "That is the residual b − p. Return p.": lambda b, A: b - formulas.onto_columns(b, A),
        "That is the matrix P. Multiply it by b.": lambda b, A: A @ solve(A.T @ A, A.T),
    },
    ready_made=[project, projection_matrix],
)

straighten = Exercise(
    formulas.straighten,
    cases=make_cases(([1, 1], [1, 3]), *_INDEPENDENT),
    hint="Project a2 onto the line of a1, as in exercise 2. Subtract the result from a2.",
    mistakes={
        "That is the shadow of a₂. Subtract it from a₂.": lambda a1, a2: formulas.onto_line(a2, a1),
        "You straightened a₁. Keep a₁, and change a₂.": lambda a1, a2: formulas.straighten(a2, a1),
        "Divide the shadow by a₁ᵀa₁.": lambda a1, a2: a2 - (a1 @ a2) * a1,
        "You divided by ‖a₁‖, not by a₁ᵀa₁.": lambda a1, a2: a2 - (a1 @ a2) / norm(a1) * a1,
        "You subtracted the shadow of a₁ on a₂. You need the shadow of a₂ on a₁.": (
            lambda a1, a2: a2 - formulas.onto_line(a1, a2)
        ),
        "The direction is right, but you scaled it to length 1. Return it before that step.": (
            lambda a1, a2: formulas.straighten(a1, a2) / norm(formulas.straighten(a1, a2))
        ),
    },
)

line_by_hand = Calculation(
    dict(w=3, p=(3, 6, 6), r=(2, -2, 1)),
    hint="Find $a^Tb$ and $a^Ta$ first. At the end, $a^Tr$ must be 0.",
    solution=r"""$a^Tb = 5 + 8 + 14 = 27$ and $a^Ta = 1 + 4 + 4 = 9$, so $w = 27/9 = 3$.

        Then $p = 3a = (3, 6, 6)$ and $r = b - p = (2, -2, 1)$. Check: $a^Tr = 2 - 4 + 2 = 0$.""",
    mistakes={
        "You divided by ‖a‖ = 3, not by aᵀa.": dict(w=9),
        "That is aᵀb. Divide it by aᵀa.": dict(w=27),
        "You divided by bᵀb. Divide by aᵀa.": dict(w=0.3),
        "That is p − b. The residual is b − p.": dict(r=(-2, 2, -1)),
    },
)

plane_by_hand = Calculation(
    dict(w=(1, 2), p=(1, 3, 5)),
    hint="The columns of $A$ are $(1, 1, 1)$ and $(0, 1, 2)$, and $b$ lists the three heights.",
    solution=r"""The columns are $(1, 1, 1)$ and $(0, 1, 2)$, and $b = (0, 5, 4)$. Their dot
        products give $$A^TA = \begin{bmatrix} 3 & 3 \\ 3 & 5 \end{bmatrix}, \qquad
        A^Tb = \begin{bmatrix} 9 \\ 13 \end{bmatrix}.$$ The determinant is $15 - 9 = 6$, so
        $$w = \frac16 \begin{bmatrix} 5 & -3 \\ -3 & 3 \end{bmatrix}
        \begin{bmatrix} 9 \\ 13 \end{bmatrix} = \begin{bmatrix} 1 \\ 2 \end{bmatrix}.$$
        The line is $y = 1 + 2x$, and $p = Aw = (1, 3, 5)$ lists its heights. Check:
        $r = (-1, 2, -1)$ is orthogonal to both columns.""",
    mistakes={
        "Give the intercept w₀ first, and the slope w₁ second.": dict(w=(2, 1)),
        "Divide by the determinant too.": dict(w=(6, 12)),
        "Those are the separate shadows. The columns are not orthogonal.": dict(w=(3, 2.6)),
        "That is the residual b − p. Give p = Aw.": dict(p=(-1, 2, -1)),
    },
)

read_the_picture = Problem(
    hint="Which sign has $a^Tb$? Is the graph the same on both sides of its lowest point?",
    solution=r"""1. $w = a^Tb / a^Ta$ has the sign of $a^Tb$. That is negative, so the cosine is
        negative, and the angle is more than 90°. (It is about 153°.)

        2. $w = -3$. The distance from $b$ depends only on how far the guess is from $p$, which is
        at $w = -2$. The guess is 1 to one side, so the other crossing is 1 to the other side.

        3. Anywhere along the line of the dotted arrow $r$. Such a move is orthogonal to $a$, so it
        does not change $a^Tb$. Try $b = (0, 4)$.""",
)

straighten_third = Exercise(
    formulas.straighten_third,
    cases=make_cases(
        ([1, 1, -1], [3, 0, -1], [3, 2, 0]),
        ([1.0, 0, 0], [0.0, 2, 0], [3.0, 4, 5]),
        ([0.5, 1, 0, -2], [1, -1.5, 1, 0], [200.0, 0, -100, 350]),
        ([1e-4, 2e-4, 2e-4], [4e-4, 2e-4, 5e-4], [0.8, 0.7, 0.7]),
        ([1.0, 1], [2.0, 0], [0.5, 3]),
    ),
    hint="When do two separate shadows add up to the projection onto a plane?",
    mistakes={
        "The second shadow still falls on a₂, which is not orthogonal to a₁. Straighten a₂.": (
            lambda a1, a2, a3: formulas.straighten(a2, formulas.straighten(a1, a3))
        ),
        "That is the projection of a₃ onto the plane. Subtract it from a₃.": (
            lambda a1, a2, a3: a3 - formulas.straighten_third(a1, a2, a3)
        ),
    },
    bug=lambda a1, a2, a3: a3 - formulas.onto_line(a3, a1) - formulas.onto_line(a3, a2),
)

a_small_proof = Problem(
    hint="$P^Tr$ lists the dot products of $r$ with the columns of $P$. Show that it is zero.",
    solution=r"""1. The dot products of the residual with the columns of $P$ are the entries of
        $P^T(b - Pb)$. Use $P^T = P$, multiply out, and then use $P^2 = P$:
        $$P^T(b - Pb) = P(b - Pb) = Pb - P^2b = Pb - Pb = 0.$$

        2. $V$ sends $(x, y)$ to $(x, x)$, and sends $(x, x)$ to itself, so $V^2 = V$. For
        $b = (1, 3)$ we get $Vb = (1, 1)$ and the residual $(0, 2)$. Its dot product with the first
        column, $(1, 1)$, is 2 and not 0. So $V$ makes a shadow, but not at a right angle, and
        $(1, 1)$ is not the closest point of the line. That is $(2, 2)$.""",
)
