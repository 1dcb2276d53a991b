"""Roles, marks, 2-D and 3-D panels, and text formatting. Independent of any front end."""

from plumbfit.drawing.box import Box
from plumbfit.drawing.numbers import (
    Limits,
    NumberFormat,
    choose_step,
    chop_noise,
    enough_digits,
    format_power_of_ten,
    num,
    padded,
    sig,
    vec,
)
from plumbfit.drawing.panel import DENSE_COUNT, Panel, Style
from plumbfit.drawing.plot import CIRCLE, Plot
from plumbfit.drawing.roles import (
    DASHED,
    DATA,
    DOTTED,
    FIT,
    GUESS,
    GUIDE,
    INK,
    OTHER,
    RESIDUAL,
    SOLID,
    Role,
)
from plumbfit.drawing.space import Space
from plumbfit.drawing.text import matrix, tint

__all__ = [
    "CIRCLE",
    "DASHED",
    "DATA",
    "DENSE_COUNT",
    "DOTTED",
    "FIT",
    "GUESS",
    "GUIDE",
    "INK",
    "OTHER",
    "RESIDUAL",
    "SOLID",
    "Box",
    "Limits",
    "NumberFormat",
    "Panel",
    "Plot",
    "Role",
    "Space",
    "Style",
    "choose_step",
    "chop_noise",
    "enough_digits",
    "format_power_of_ten",
    "matrix",
    "num",
    "padded",
    "sig",
    "tint",
    "vec",
]
