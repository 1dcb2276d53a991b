"""The colour, line style and marker of each role that a mark can have."""

from dataclasses import dataclass
from functools import cached_property

SOLID: tuple[float, ...] = ()
DASHED = (8.0, 7.0)
DOTTED = (1.5, 5.0)
DASH_DOT = (11.0, 6.0, 0.5, 6.0)


@dataclass(frozen=True, eq=False)
class Role:
    """What a mark stands for, which sets its default style. Use `DATA`, `FIT` and the like.

    Attributes
    ----------
    name : str
        Identifies the role in style sheets.
    light, dark : str
        The colour in each theme, as "#rrggbb".
    dash : tuple of float
        Alternating dash and gap lengths, in pixels.
    marker : {"dot", "ring", "diamond", "square", "triangle"}
        The shape of points.
    width : float
        The line width, in pixels.
    """

    name: str
    light: str
    dark: str
    dash: tuple[float, ...] = SOLID
    marker: str = "dot"
    width: float = 3.0

    def __str__(self) -> str:
        return self.name  # so that t"{value:{role}}" names the role

    @cached_property
    def css(self) -> str:
        """The colour as a CSS variable, which follows the page's theme."""
        return f"var(--pf-{self.name})"


DATA = Role("data", "#1d4ab6", "#51a2fb")
FIT = Role("fit", "#c75101", "#f78334", marker="diamond")
RESIDUAL = Role("residual", "#0f7f65", "#4de3ba", DOTTED, "triangle", 2.8)
GUESS = Role("guess", "#8a1c7c", "#d06bb5", DASHED, "square")
OTHER = Role("other", "#574600", "#fced68", DASH_DOT, "ring", 2.6)
INK = Role("ink", "#1f2328", "#e8eaed", width=2.2)
GUIDE = Role("guide", "#666d75", "#a3aab2", width=1.0)
BACKGROUND = Role("paper", "#ffffff", "#111111")

ROLES = (DATA, FIT, RESIDUAL, GUESS, OTHER, INK, GUIDE, BACKGROUND)
