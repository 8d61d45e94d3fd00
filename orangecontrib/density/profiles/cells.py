"""One column's figure for a cluster, or for all rows."""

from typing import NamedTuple

import numpy as np

from .contrasts import Contrast, share_in
from .describer import Describer
from .phrases import WELL_KNOWN, percent, with_value


class Cell(NamedTuple):
    text: str
    shade: float  # from -1, far below all rows, to 1, far above
    comparison: str
    value: float = np.nan  # if the text is just this number
    names_category: bool = False  # which then is more common, and never less
    n_known: int | None = None  # if many rows have no value


def cell_of(describer: Describer, contrast: Contrast, cluster: int | None) -> Cell:
    own_rows = slice(None) if cluster is None else cluster
    if not (n_known := int(contrast.row_counts[own_rows].sum())):
        return Cell("?", 0, f"{describer.name}: no value in this cluster.")
    is_number = describer.column.is_numeric and describer.marked is None
    cell = (_number if is_number else _share)(describer, contrast, cluster)
    if n_known >= WELL_KNOWN * contrast.members.sizes[own_rows].sum():
        return cell
    known = f" of {n_known:,}" if cell.names_category else f"\n{n_known:,} known"
    return cell._replace(text=cell.text + known, value=np.nan, n_known=n_known)


def usual_range(describer: Describer, contrast: Contrast, cluster: int | None) -> str:
    low, _, high, _ = describer.column.spread if cluster is None else contrast.spreads[cluster]
    write = describer.quoted if describer.column.is_whole else describer.rounded
    return " to ".join(dict.fromkeys(map(write, (low, high))))


def _against(overall: str, contrast: Contrast, cluster: int | None) -> str:
    everywhere = "all rows with a value" if with_value(contrast, None) else "all rows"
    return "" if cluster is None else f", against {overall} in {everywhere}"


def _number(describer: Describer, contrast: Contrast, cluster: int | None) -> Cell:
    column, rows, shade = describer.column, with_value(contrast, cluster), 0.0
    usual = column.typical(column.spread)
    own = usual if cluster is None else column.typical(contrast.spreads[cluster])
    text, overall = describer.rounded(own), describer.rounded(usual)
    if cluster is not None and contrast.strength[cluster] and text != overall and not column.period:
        lean = float(contrast.lean[cluster] * (1 - contrast.members.shares[cluster]))
        shade = lean if lean * np.sign(own - usual) > 0 else 0
    subject = f"the {describer.measure} is {text}" + f" in {rows}" * bool(rows)
    comparison = f"{describer.name}: {subject}{_against(overall, contrast, cluster)}."
    comparison += f" Usually {usual_range(describer, contrast, cluster)}."
    return Cell(text, shade, comparison, np.nan if describer.header.is_time else own)


def _share(describer: Describer, contrast: Contrast, cluster: int | None) -> Cell:
    is_real = cluster is not None and contrast.strength[cluster] > 0
    shares = contrast.overall if cluster is None else contrast.shares[cluster]
    if (marked := describer.marked) is None:
        level = int((contrast.favored[cluster] if is_real else shares).argmax())
        own, usual, claim = shares[level], contrast.overall[level], f"are {describer.quoted(level)}"
        text, value = f"{describer.exact(level)}\n{percent(own)}", np.nan
    else:
        own, usual = (share_in(each, marked) for each in (shares, contrast.overall))
        claim, text, value = describer.claim, percent(own), own
    rows = with_value(contrast, cluster)
    subject = f"{percent(own)}{f' of {rows}' * bool(rows)} {claim}"
    comparison = f"{describer.name}: {subject}{_against(percent(usual), contrast, cluster)}."
    shade = (own - usual) / np.sqrt(max(own, usual)) if is_real and own != usual else 0
    return Cell(text, float(shade), comparison, value, marked is None)
