"""Find rows of totals and other statistics, which are not points."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .grid import SAMPLE_SIZE, Grid
from .options import AmbiguityError, quote

# For each statistic: labels that can mean nothing else, and those that are also names or codes.
_LABELS = {
    "sum": (
        r"(?:grand|sub)?[ -]?totals?|total[et]|totaal|sum|summe|(?:ins)?gesamt|zusammen|итого|всего"
        r"|razem|toplam|[합총소] ?계|계|[合総总小][計计]|(?-i:[Σ∑])",
        r"somme|s[uo]ma|all|overall|world|전체|전국",
    ),
    "mean": (
        r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|média|gemiddelde|среднее"
        r"|평균|平均[値值]?|x̄",
        r"media|all|overall|전체",
    ),
    "deviation": (
        r"(?:standard|std?\.?) ?dev(?:iation|[ps])?\.?|std|(?-i:σ)|standardabweichung|[ée]cart.type"
        r"|desviación (?:estándar|típica)|desvio.padrão|표준 ?편차|標準偏差|标准差",
        r"s\.?d\.?",
    ),
    "variance": (r"varian(?:ce|z)|분산", r"var"),
    "error": (r"(?:standard|std?\.?) ?err(?:or|\.)?", r"sem?"),
    "median": (r"median|m[eé]dian[ae]|중앙값", r"q2|p50"),
    "minimum": (r"minimum|최[소솟]값?", r"min\.?"),
    "maximum": (r"maximum|최[대댓]값?", r"max\.?"),
    "range": (r"spannweite", r"range"),
    "count": (r"count", r"n"),
    "quartile": (r"(?:lower|upper|first|third|1st|3rd) quartile", r"q[13]|p[27]5"),
    "fit": (r"slope|intercept|correlation", r"r²"),  # never computed, so always refused
}
_CERTAIN = re.compile("(?i)" + "|".join(certain for certain, _ in _LABELS.values()))
_PATTERNS = {name: re.compile(f"(?i){a}|{b}") for name, (a, b) in _LABELS.items()}
_EMBEDDED = re.compile(rf"(?i)(?<![^\W_])(?:{_CERTAIN.pattern[4:]})(?![^\W_])")
_FOOTER_SIZE = 10  # rows at the end of a table that may be further statistics


@lru_cache(4096)
def list_statistics(cell: str) -> list[str]:
    """Return the statistics that the whole cell names."""
    return [name for name, pattern in _PATTERNS.items() if pattern.fullmatch(cell.rstrip(" :"))]


def _find_label(cell: str) -> str:
    """Return the cell if it is a label, or else a label that is one of its words, or ""."""
    if len(cell) > 60:
        return ""
    return cell if list_statistics(cell) else (_EMBEDDED.findall(cell) or [""])[0]


def find_summaries(rows: Grid, values: np.ndarray, width: int, keep: Sequence[int]) -> np.ndarray:
    """Return the mask of rows whose numbers are the statistic that their label names.

    `values` has one row for each chosen column. Labels are in the first `width` columns of `rows`.
    A row that may be a summary raises AmbiguityError, unless its line is in `keep`.
    """
    is_summary, is_kept = np.zeros(len(rows), bool), np.isin(rows.lines, keep)
    # The shape of Q1 to Q4 is "Q1". Sorting lets the shortest label of a row win.
    words = rows.find_words(lambda shape: _find_label(shape.replace("11", "25")), width)
    labels = dict(sorted(words, key=lambda item: -len(item[1])))
    labels = {i: labels[i] for i in sorted(labels) if not is_kept[i] and _find_label(labels[i])}
    if 0 < len(labels) < len(rows):
        is_summary[[*labels]] = _check_labels(rows, values, labels, is_kept)
    points = np.flatnonzero(~is_summary & ~np.isnan(values).all(axis=0))
    _check_unlabelled(rows[points], values[:, points], is_kept[points])
    return is_summary


def _check_labels(
    rows: Grid, values: np.ndarray, labels: dict[int, str], is_kept: np.ndarray
) -> np.ndarray:
    """Return whether each labelled row is a summary, or raise AmbiguityError."""
    indices = np.array([*labels])
    texts, label_ids = np.unique([*labels.values()], return_inverse=True)
    repeats = np.bincount(label_ids)[label_ids]
    is_whole = np.array([bool(list_statistics(text)) for text in texts])[label_ids]
    is_certain = np.array([bool(_CERTAIN.fullmatch(t.rstrip(" :"))) for t in texts])[label_ids]
    is_certain &= (np.char.lower(texts) != "average")[label_ids] | (repeats == 1)  # or a grade
    is_point = np.isin(np.arange(len(rows)), indices, invert=True)
    is_exact, is_near, is_closing = np.zeros((3, len(indices)), bool)
    # A person called Max counts towards the statistics: first one among the points, then one below.
    for stop in (0, np.flatnonzero(is_point)[-1], len(rows)):
        is_point[indices[~(is_certain | is_exact | is_near) & (indices < stop)]] = True
        for name in _LABELS:
            has_name = np.array([name in list_statistics(_find_label(text)) for text in texts])
            if (tested := has_name[label_ids] & ~is_point[indices] & ~is_exact).any():
                exact, near = _compare_statistic(
                    name, values, is_point, indices[tested], is_certain[tested]
                )
                is_exact[tested], is_near[tested] = exact.any(axis=0), is_near[tested] | near
                is_closing[tested] = exact[0] & ~exact[1:].any(axis=0)
    # A code such as "N" for north equals some statistic now and then, by chance.
    is_label = is_certain | (2 * np.bincount(label_ids, is_exact | is_near)[label_ids] >= repeats)
    if indices[-1] == len(rows) - 1 and not (last := labels[indices.item(-1)]).istitle():
        is_label[-1] |= not is_whole[-1] and bool(re.search(r"(?i)total|mean|average", last))
    is_summary: np.ndarray = is_label & is_whole & is_exact
    is_complete = ~np.isnan(values).any(axis=0)
    if len(doubtful := indices[is_label & ~is_summary & is_complete[indices]]):
        index, verdict = doubtful[0], "but its numbers are not exactly that statistic"
        verdict = verdict if list_statistics(labels[index]) else "and could be a summary"
        problem = f"is labelled {quote(labels[index])}, {verdict}"
        raise _create_error(rows[doubtful[:50]], problem)
    for index in indices[is_summary & is_closing & (repeats == 1)][:1]:
        below = np.setdiff1d(np.flatnonzero(is_complete & ~is_kept), indices[is_summary])
        if 0 < len(below := below[below > index]) < _FOOTER_SIZE:
            raise _create_error(rows[below], "is below a summary")
    return is_summary | is_certain


def _compare_statistic(
    name: str, values: np.ndarray, is_point: np.ndarray, indices: np.ndarray, is_certain: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Compare rows with a statistic of the run of points above, the run below, and all points.

    Return whether each row equals it, for each of those three, and whether it is a sum within 1%.
    """
    points, actual = np.flatnonzero(is_point), values[:, indices]
    starts = np.flatnonzero(np.diff(points, prepend=-2) > 1)
    below, last_run = points[starts].searchsorted(indices), len(starts) - 1
    scopes = (starts, below - 1, below > 0), (starts, below.clip(max=last_run), below <= last_run)
    rounding = 0.5 * 0.1 ** _count_decimals(actual) * (name not in ("minimum", "maximum", "count"))
    is_exact, is_near = np.zeros((3, len(indices)), bool), np.zeros(len(indices), bool)
    for scope, (firsts, runs, exists) in enumerate([*scopes, (starts[:1], 0 * below, True)]):
        statistics = _compute_statistics(values[:, points], firsts, name in ("median", "quartile"))
        low, high = statistics["minimum"][0][:, runs], statistics["maximum"][0][:, runs]
        is_usable = exists & (is_certain | (statistics["count"][0].max(axis=0)[runs] > 1))
        # Any summary may repeat a constant such as the year, and a total may stand beside a rate.
        is_ignored = np.isnan(actual) | ((low == actual) & (actual == high))
        is_rate = (name == "sum") & (low <= actual) & (actual <= high)
        for expected in (variant[:, runs] for variant in statistics[name]):
            error = abs(actual - expected) - 1e-9 * abs(actual)
            equal, close = error <= rounding, (name == "sum") & (error <= 0.01 * abs(expected))
            is_excused = is_ignored | (is_rate & is_certain)
            is_exact[scope] |= is_usable & equal.any(axis=0) & (equal | is_excused).all(axis=0)
            is_near |= is_usable & (close & ~is_rate).any(0) & (close | is_ignored | is_rate).all(0)
    return is_exact, is_near


def _compute_statistics(
    values: np.ndarray, starts: np.ndarray, with_quantiles: bool = False
) -> dict[str, list[np.ndarray]]:
    """Return each statistic's usual variants, by column and run. Runs begin at `starts`."""
    runs = np.arange(len(starts)).repeat(np.diff(starts, append=values.shape[1]))
    count = np.add.reduceat(~np.isnan(values), starts, axis=1, dtype=int)
    total = np.add.reduceat(np.nan_to_num(values), starts, axis=1)
    squares = np.add.reduceat(np.nan_to_num(values - (total / count)[:, runs]) ** 2, starts, axis=1)
    low, high = np.fmin.reduceat(values, starts, axis=1), np.fmax.reduceat(values, starts, axis=1)
    variances = [squares / count, squares / (count - 1)]
    quantiles = []
    if with_quantiles:  # a spreadsheet has inclusive and exclusive quartiles
        ordered = [column[np.lexsort((column, runs))] for column in values]
        ranks = [q * (count - 1) for q in (0.5, 0.25, 0.75)]
        for rank in [*ranks, 0.25 * (count + 1) - 1, 0.75 * (count + 1) - 1]:
            pairs = zip(starts + rank, ordered, strict=True)
            quantiles.append(np.array([np.interp(r, np.arange(len(c)), c) for r, c in pairs]))
    return {
        "sum": [total],
        "mean": [total / count],
        "deviation": [*np.sqrt(variances)],
        "variance": variances,
        "error": [np.sqrt(variances[1] / count)],
        "median": quantiles[:1],
        "minimum": [low],
        "maximum": [high],
        "range": [high - low],
        "count": [count],
        "quartile": quantiles[1:],
        "fit": [],
    }


def _count_decimals(values: np.ndarray) -> np.ndarray:
    return np.asarray(sum(abs(values.round(decimals) - values) > 0 for decimals in range(12)))


def _check_unlabelled(rows: Grid, values: np.ndarray, is_kept: np.ndarray) -> None:
    """Refuse a first or last row that is the sum of the others, or their mean or deviation."""
    footer = range(max(3, len(rows) - _FOOTER_SIZE), len(rows))
    filled = np.where(np.isnan(values), 0, values)
    for index in (i for i in (0, *footer) if footer and not is_kept[i]):
        actual, others = values[:, [index]], filled[:, :index] if index else filled[:, 1:]
        if (abs(actual - others.sum(axis=1, keepdims=True)) <= 1e-9 * abs(actual)).all():
            # Short runs such as 0, 1, 2, 3 add up by chance, and proportional columns all at once.
            parts = np.nan_to_num(others / actual)
            if np.count_nonzero(parts, axis=1).min() >= 3 and not np.allclose(parts, parts[0]):
                suspects = rows[index:] if index else rows[:1]
                raise _create_error(suspects, "is the sum of the rows next to it")
    tail_decimals = _count_decimals(values[:, -SAMPLE_SIZE:])
    for stop in footer:
        actual, others = values[:, stop:], values[:, :stop]
        usual, decimals = np.hsplit(tail_decimals, [stop - len(rows)])
        is_finer = (decimals > usual.max(axis=1, keepdims=True)).any(axis=0) & ~is_kept[stop:]
        if is_finer.any():
            statistics = _compute_statistics(others, np.array([0]))
            errors = abs(actual - np.array(statistics["mean"] + statistics["deviation"]))
            if ((errors <= 0.501 * 0.1**decimals).all(axis=1) & is_finer).any():
                raise _create_error(rows[stop:], "starts a summary of the rows above it")


def _create_error(rows: Grid, problem: str) -> AmbiguityError:
    lines = rows.lines.tolist()
    others = f" The same goes for {', '.join(map(str, lines[1:]))}." if lines[1:] else ""
    return AmbiguityError(f"{rows.line_unit} {lines[0]} {problem}.{others}", skip=lines, keep=lines)
