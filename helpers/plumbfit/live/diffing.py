"""The difference between two element trees, which view.js applies to the older one."""

from typing import Any

from plumbfit.drawing.text import Element

SAME = 0


def diff_trees(new: Element | str, old: Element | str) -> Any:
    """Return `new` with SAME for each subtree that `old` shares, and only changed attributes."""
    if new is old or new == old:
        return SAME
    if isinstance(new, str) or isinstance(old, str):
        return new
    attributes: Any = SAME
    if new[1] != old[1]:
        attributes = {name: value for name, value in new[1].items() if old[1].get(name) != value}
        attributes |= dict.fromkeys(old[1].keys() - new[1].keys())
    return new[0], attributes, *map(diff_trees, new[2:], old[2:]), *new[len(old) :]
