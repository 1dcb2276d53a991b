"""The functions to write and the problem set, with the mistakes that each check knows by name."""

import numpy as np

from plumbfit import lstsq, pinv
from plumbfit.lessons.pseudo_inverse import formulas
from plumbfit.practice import Calculation, Exercise, Function, Problem, make_cases

_SQUARE = np.array([[1.0, 2], [3, 11]])
_TALL = np.array([[0.5, 1, 0], [1, -1.5, 2], [-2, 1, 0.25], [3, 0, 1]])
_RANK_ONE = np.array([[1.0, 2], [2, 4], [3, 6]])
_WIDE = np.array([[1, 0, 2], [-1, 3, 1]])
_VECTOR = np.array([4, -1, 2, 7])
_ALL_RANKS = _SQUARE, _TALL, _WIDE, 1e-4 * _RANK_ONE, _RANK_ONE.T, np.zeros((1, 2))
_SOLVERS: list[Function] = [pinv, lstsq, np.linalg.pinv, np.linalg.lstsq, formulas.pseudo_inverse]
_inverse, _ridge = formulas.inverse, formulas.ridge

inverse = Exercise(
    formulas.inverse,
    cases=make_cases(
        *zip([[[1, 2], [3, 8]], 1e-6 * _SQUARE, [[0, -2.5], [400, 30]], [[5, 0], [3, -2]]])
    ),
    hint="Python counts from 0, so the determinant is `A[0, 0] * A[1, 1] - A[0, 1] * A[1, 0]`.",
    mistakes={
        "You did not divide by the determinant.": lambda A: _inverse(A) * np.linalg.det(A),
        "That is 1 over each entry. The inverse undoes the whole map.": lambda A: 1 / A,
        "The entries off the diagonal change sign, not places.": lambda A: _inverse(A).T,
        "The two entries on the diagonal must swap places.": lambda A: _inverse(A).T[::-1, ::-1],
        "The two entries off the diagonal need a minus sign.": (
            lambda A: _inverse(A) * [[1, -1], [-1, 1]]
        ),
        "Every sign is wrong. The determinant is the diagonal's product minus the other.": (
            lambda A: -_inverse(A)
        ),
        "Keep the determinant's sign. It is negative when A mirrors.": (
            lambda A: _inverse(A) * np.sign(np.linalg.det(A))
        ),
    },
    ready_made=[*_SOLVERS, np.linalg.inv, np.linalg.solve, np.linalg.matrix_power],
)


def _make_inverse(get_gains: Function, transform: Function = np.transpose) -> Function:
    """Return a pseudo-inverse with Σ⁺ = diag(get_gains(sigma)) and V = transform(Vt)."""

    def invert_matrix(A: np.ndarray) -> np.ndarray:
        U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
        return np.asarray(transform(Vt) @ np.diag(get_gains(sigma)) @ U.T)

    return invert_matrix


# Their second singular values lie just above and just below the cutoff.
_KEPT, _DROPPED = [[0, 3e-12], [1, 0]], [[0, 2e5], [6e-8, 0]]

pseudo_inverse = Exercise(
    formulas.pseudo_inverse,
    cases=make_cases(*zip([[[4, 0], [0, 0]], *_ALL_RANKS, _KEPT, _DROPPED, 1e-20 * _SQUARE])),
    hint="`np.linalg.svd(A, full_matrices=False)` gives U, the σ and Vᵀ. Make a list with 1/σ "
    "for each σ above `1e-12 * sigma[0]` and 0 for the rest. `np.diag` turns it into Σ⁺.",
    mistakes={
        "You undid a stretch that counts as zero. Give 0 to each σ below `1e-12 * sigma[0]`.": (
            _make_inverse(lambda s: np.where(s > 0, 1 / s, 0))
        ),
        "You divided by every σ, even 0. Use the cutoff.": _make_inverse(lambda s: 1 / s),
        "At σ = 0 that is 0 / 0, which is NaN. Choose between 1/σ and 0 with `if` or `np.where`.": (
            _make_inverse(lambda s: (s > 1e-12 * s[0]) / s)
        ),
        "For a zero matrix the cutoff is 0 too. Keep a σ only if it is above the cutoff.": (
            _make_inverse(lambda s: np.where(s >= 1e-12 * s[0], 1 / s, 0))
        ),
        "Your cutoff is too low. It should be `1e-12 * sigma[0]`.": (
            _make_inverse(lambda s: np.where(s > 1e-14 * s[0], 1 / s, 0))
        ),
        "Your cutoff is too high, so a real stretch is dropped. Use `1e-12 * sigma[0]`.": (
            _make_inverse(lambda s: np.where(s > 1e-6 * s[0], 1 / s, 0))
        ),
        "Small is not flat. Compare each σ with the largest, not with a fixed number.": (
            _make_inverse(lambda s: np.where(s > 1e-12, 1 / s, 0))
        ),
        "numpy gives you Vᵀ, and the formula needs V, which is `Vt.T`.": (
            _make_inverse(lambda s: np.where(s > 1e-12 * s[0], 1 / s, 0), np.array)
        ),
        "You turned back, but stretched again: that is Aᵀ. Divide by each σ.": lambda A: A.T,
        "The turns are in the wrong order. Undo the last step first: V Σ⁺ Uᵀ.": (
            lambda A: formulas.pseudo_inverse(A).T
        ),
    },
    ready_made=_SOLVERS,
)

shortest = Exercise(
    formulas.shortest,
    cases=make_cases(
        ([[1, 1, 0], [0, 1, 1]], [3, 3]),
        ([[0.0, -100, 250]], [0.7]),
        (_WIDE, [4, -1]),
        (1e-3 * _TALL.T, [0.5, -2, 1.25]),
        ([[1.0, 2]], [0.0]),
    ),
    hint="Solve `(A @ A.T) c = b` with `np.linalg.solve`. Then combine the rows: `A.T @ c`.",
    mistakes={
        "That is c, which says how much of each row to take. Return w = Aᵀc.": (
            lambda A, b: np.linalg.solve(A @ A.T, b)
        ),
        "Aᵀb combines the rows, but does not solve Aw = b. Solve AAᵀc = b first.": (
            lambda A, b: A.T @ b
        ),
        "That works for one row. With more, AAᵀ is a matrix: solve AAᵀc = b.": (
            lambda A, b: A.T @ (b / np.sum(A**2, axis=1))
        ),
        "Setting the spare unknowns to 0 gives a solution, but not the shortest.": (
            lambda A, b: np.linalg.solve(A[:, : len(b)], b) @ np.eye(*A.shape)
        ),
    },
    ready_made=_SOLVERS,
)

ridge = Exercise(
    formulas.ridge,
    cases=make_cases(
        ([[2]], [5], 1),
        (_SQUARE, [2, 0.5], 0.0),
        *((A, _VECTOR[: len(A)], 0.5) for A in _ALL_RANKS),
    ),
    hint="I is `np.eye(A.shape[1])`: it has a row and a column for each column of A.",
    mistakes={
        "You added λ to every entry of AᵀA. Add it to the diagonal only, with `np.eye`.": (
            lambda A, b, lam: np.linalg.solve(A.T @ A + lam, A.T @ b)
        ),
        "`np.eye(2)` fits only two columns. Use `np.eye(A.shape[1])`.": (
            lambda A, b, lam: np.linalg.solve(A.T @ A + lam * np.eye(2), A.T @ b)
        ),
        "I needs a row for each column of A, but `len(A)` and `A.shape[0]` count its rows.": (
            lambda A, b, lam: np.linalg.solve(A.T @ A + lam * np.eye(len(A)), A.T @ b)
        ),
        "You added λ², but the penalty is λ‖w‖², so add λI.": lambda A, b, k: _ridge(A, b, k**2),
        "You added 2λ. The 2 from the derivative cancels.": lambda A, b, k: _ridge(A, b, 2 * k),
        "You subtracted λI, which rewards a long w. Add it.": lambda A, b, k: _ridge(A, b, -k),
        "That is A⁺b, with no penalty. Use λ.": lambda A, b, lam: pinv(A) @ b,
    },
)

rank_one_by_hand = Calculation(
    dict(A_plus=[[0.1, 0.2], [0.1, 0.2]], w=[1, 1], r=[2, -1]),
    hint=r"A is a column times a row, so $A^+ = A^T/\sigma^2$. Multiply their squared lengths.",
    solution=r"$A$ is the column $(1, 2)$ times the row $(1, 1)$, so $\sigma^2 = 5 \times 2 = 10$. "
    r"Then $$A^+ = \frac{A^T}{10} = \begin{bmatrix} 0.1 & 0.2 \\ 0.1 & 0.2 \end{bmatrix}.$$ "
    r"Each entry of $w$ is $0.1 \times 4 + 0.2 \times 3 = 1$. So $Aw = (2, 4)$, and "
    r"$r = (4, 3) - (2, 4) = (2, -1)$. As a check, $r$ is perpendicular to the column $(1, 2)$.",
    mistakes={
        "You divided A itself. Transpose it first.": dict(A_plus=[[0.1, 0.1], [0.2, 0.2]]),
        "You divided by σ. Divide by σ².": dict(A_plus=np.array([[1, 2], [1, 2]]) / 10**0.5),
        "That is 1 over each entry, which does not undo A.": dict(A_plus=[[1.0, 1], [0.5, 0.5]]),
        "That is Aw − b. The residual is b − Aw.": dict(r=[-2, 1]),
    },
)

read_the_subspaces = Problem(
    hint="A sends the null space to 0, and A⁺ sends the left null space to 0. A round trip keeps "
    "only the row space. Read a point with whole coordinates off each line.",
    solution="(a) Any point of the null space, such as $(1, 1)$.\n\n"
    "(b) Only $(1, -1)$, since it lies in the row space. $(2, 0)$ is $(1, -1) + (1, 1)$, so it "
    "loses its part in the null space, and comes back as $(1, -1)$.\n\n"
    "(c) $(2, 4)$ lies in the column space, so it has solutions: a whole line of them, parallel "
    "to the null space. $(4, -2)$ has none. It lies in the left null space, so $A^+b = 0$.",
)

null_part = Exercise(
    formulas.null_part,
    cases=make_cases(([[1, 2], [1, 2]], [3, 1]), *((A, _VECTOR[: len(A.T)]) for A in _ALL_RANKS)),
    hint="In a product, the matrix on the right acts first. Which matrix should w meet first?",
    mistakes={
        "That is the part in the row space. Take it away from w.": (
            lambda A, w: w - formulas.null_part(A, w)
        ),
        "Aᵀ stretches again. It is A⁺ that undoes A.": lambda A, w: w - A.T @ A @ w,
    },
    bug=lambda A, w: w - A @ np.linalg.pinv(A) @ w,
)

penrose_to_normal = Problem(
    hint=r"Start from $A^T(AA^+)b$. Replace $AA^+$ by its transpose, and use $N^TM^T = (MN)^T$.",
    solution=r"Put in $w = A^+b$: $$A^TAw = A^T(AA^+)\,b = A^T(AA^+)^T\,b = (AA^+A)^T\,b = A^Tb.$$ "
    r"The second step is condition 3. The third is the rule $N^TM^T = (MN)^T$, with $N = A$ and "
    r"$M = AA^+$. The last is condition 1. Conditions 2 and 4 were not needed: their job is to "
    r"pick the shortest of the solutions.",
)

gains_by_hand = Calculation(
    dict(kappa=20, plain=[2, 3], cut=[2, 0], ridged=[8 / 4.04, 0.6]),
    hint="A is diagonal, so there are no turns. The σ are 2 and 0.1, and the shares are the "
    "entries of b. Each entry of w is a share times a gain.",
    solution=r"$\kappa = 2/0.1 = 20$. With no remedy the gains are $1/2$ and $10$, so "
    r"$w = (2, 3)$. The cutoff sets the second gain to 0, so $w = (2, 0)$. Ridge's gains are "
    r"$2/(4 + 0.04) = 0.495$ and $0.1/(0.01 + 0.04) = 2$, so $w = (1.98, 0.6)$. The first entry "
    "has lost 1%, and the second 80%.",
    mistakes={
        "κ is the largest σ over the smallest, so it is never below 1.": dict(kappa=0.05),
        "You multiplied by σ. The gain is 1/σ.": dict(plain=[8, 0.03]),
        "The cutoff drops the small σ, and keeps the large one.": dict(cut=[0, 3]),
        "Ridge's gain is σ/(σ² + λ), not 1/(σ + λ).": dict(ridged=[4 / 2.04, 0.3 / 0.14]),
    },
)
