"""The one-page report, in the HTML that both Qt's text view and a browser can show."""

from collections.abc import Iterable
from html import escape

import numpy as np

from ...profiles.phrases import percent
from ...profiles.profiles import Cell
from ...profiles.stability import N_RESAMPLES
from ...tables.profiles.new_data import DOUBTFUL
from ...tables.profiles.result import ProfileResult
from ...wording import counted
from ..keyboard import CTRL
from .style import MUTED, shade_color, wrapping_parts

# What one page holds. Beyond a few clusters, it gets smaller print and fewer columns.
_CLUSTERS, _FEW_CLUSTERS, _COLUMNS, _COLUMNS_TURNED, _UNUSUAL, _MOVES = 10, 4, 8, 6, 4, 3
_CELL = "white-space: normal; padding: 2px 5px; vertical-align: {}; text-align: {};"
_RULED = "border-top: 1px solid rgba(133, 133, 133, 0.35);"


def _muted(html: str) -> str:
    return f'<span style="color: {MUTED.name()}">{html}</span>'


_NO_RULE = _muted("No short rule fits")


def _paragraph(html: str, style: str = "") -> str:
    return f'<p style="margin: 6px 0; padding: 0; {style}">{html}</p>'


def _note(html: str) -> str:
    return _paragraph(_muted(html), "font-size: 90%")


def _heading(text: str) -> str:
    return _paragraph(f"<b>{text}</b>", "margin-top: 14px; margin-bottom: 2px")


def _cell(html: str, style: str = _RULED, align: str = "left", width: str = "") -> str:
    level = "top" if align == "left" else "middle"
    size = f' width="{width}"' if width else ""
    return f'<td align="{align}"{size} style="{_CELL.format(level, align)} {style}">{html}</td>'


def _table(rows: Iterable[Iterable[str]], width: str = "100%") -> str:
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    style = "border-collapse: collapse; margin: 0; padding: 0; font-size: inherit"
    return f'<table width="{width}" cellspacing="0" style="{style}">{body}</table>'


def _breakable(name: str) -> str:
    return "<wbr>".join(map(escape, wrapping_parts(name))).replace(" <wbr>", " ")


def _name(result: ProfileResult, cluster: int) -> str:
    name, color, *_ = result.segments.segments[cluster]
    return f'<span style="color: rgb{color}">■</span>&nbsp;<b>{_breakable(name)}</b>'


def card(result: ProfileResult, cluster: int | None, is_resampling: bool) -> str:
    """All that is said of one cluster."""
    if cluster is None:
        return _paragraph(escape(result.origin)) + _paragraph(
            _muted(f"Click a cluster to read about it. Hold {CTRL} or Shift to pick several.")
        )
    _, sentence, conditions, rule = result.profiles.clusters[cluster]
    lines = [
        f"{_name(result, cluster)} &nbsp;{_muted(escape(result.size(cluster)))}",
        escape(sentence),
    ]
    if rule:
        fit = (
            f"It covers {percent(rule.coverage)} of the cluster, "
            f"and is right for {percent(rule.precision)} of the rows that meet it."
        )
        lines.append(f"<b>Rule:</b> {escape(conditions)}.<br>{_muted(escape(fit))}")
    else:
        lines.append(f"<b>Rule:</b> {_NO_RULE}")
    if stability := result.segments.stability(cluster):
        runs = f"{stability.n_returns} of {N_RESAMPLES} runs on resampled rows"
        lines.append(f"<b>Stability:</b> {stability.verdict}. It came back in {runs}.")
    elif is_resampling and result.segments.segments[cluster].resampling:
        lines.append(f"<b>Stability:</b> {_muted('clustering resampled rows…')}")
    return "".join(map(_paragraph, lines))


def in_words(result: ProfileResult, clusters: Iterable[int]) -> str:
    stabilities = {cluster: result.segments.stability(cluster) for cluster in clusters}
    titles = {"Cluster": "22%", "Who is in it": "", "Rule": "29%", "Covers": "5%", "Right": "5%"}
    titles |= {"Stability": "7%"} if any(stabilities.values()) else {}
    rows = [[_cell(_muted(title), "", width=width) for title, width in titles.items()]]
    for cluster, stability in stabilities.items():
        _, sentence, conditions, rule = result.profiles.clusters[cluster]
        returns = f"{stability.n_returns}&nbsp;of&nbsp;{N_RESAMPLES}" if stability else "untested"
        texts = [
            f"{_name(result, cluster)}<br>{_muted(escape(result.size(cluster)))}",
            escape(sentence),
            escape(conditions) or _NO_RULE,
            escape(percent(rule.coverage)) if rule else "",
            escape(percent(rule.precision)) if rule else "",
            f"{stability.verdict}<br>{_muted(returns)}" if stability else _muted(returns),
        ]
        rows.append(list(map(_cell, texts[: len(titles)])))
    notes = (
        "In brackets is the cluster's median, average or share. A rule <i>covers</i> that share "
        "of its cluster, and is <i>right</i> for that share of the rows that meet it."
    )
    if "Stability" in titles:
        notes += " <i>Stability</i> is how often the cluster came back on resampled rows."
    return _table(rows) + _note(notes)


def _shaded(cell: Cell) -> str:
    red, green, blue, alpha = shade_color(cell).getRgb()
    fill = f"background-color: rgba({red}, {green}, {blue}, {alpha / 255:.2f});"
    return _cell(escape(cell.text), _RULED + fill, "center")


def _grid(result: ProfileResult, clusters: list[int]) -> str:
    """Few clusters stand side by side, as in the window. Many need a line each for their names."""
    profiles, is_turned = result.profiles, len(clusters) > _FEW_CLUSTERS
    count = sum(contrast.importance > 0 for contrast in profiles.contrasts) or 1
    most = _COLUMNS_TURNED if is_turned else _COLUMNS
    # The class is what the reader cares about, so it keeps its place however little it tells.
    classes = [i for i, each in enumerate(profiles.describers) if each.is_outcome][:2]
    shown = sorted(list(dict.fromkeys([*classes, *range(count)]))[:most])
    across = ["All rows", *(_name(result, cluster) for cluster in clusters)]
    down = [
        f"{_breakable(profiles.describers[i].name)}{'*' * (not profiles.describers[i].is_used)} "
        + _muted(escape(profiles.describers[i].measure))
        for i in shown
    ]
    cells = [[profiles.cell(index, cluster) for cluster in (None, *clusters)] for index in shown]
    if is_turned:
        across, down, cells = down, across, list(map(list, zip(*cells, strict=True)))
    width = f"{(62 if is_turned else 74) // len(across)}%"
    rows = [[_cell("", ""), *(_cell(title, "", "center", width) for title in across)]]
    rows += [[_cell(title), *map(_shaded, line)] for title, line in zip(down, cells, strict=True)]
    note = "Orange is above all rows, and blue is below."
    if any(cell.names_category for line in cells for cell in line):
        note += " Green is a category that is more common than in all rows."
    if not all(profiles.describers[i].is_used for i in shown):
        note += " * Not used to find the clusters."
    return _table(rows) + _note(note)


def _sizes_bar(result: ProfileResult) -> str:
    colors = [*(f"rgb{segment.color}" for segment in result.segments.segments), MUTED.name()]
    pieces = (
        f'<div style="flex: {size}; height: 10px; background: {color}"></div>'
        for size, color in zip(100 * result.segments.members.shares, colors, strict=True)
    )
    return f'<div style="display: flex; margin: 8px 0">{"".join(pieces)}</div>'


def _new_summary(result: ProfileResult) -> str:
    assert result.new_rows
    sizes, n_doubtful = result.new_rows.sizes, result.new_rows.n_doubtful
    total = int(sizes.sum())
    text = f"Every new row got a cluster ({total:,} in all)"
    if sizes[-1]:
        misfits = f"{sizes[-1]:,} of {counted(total, 'new row')} ({percent(sizes[-1] / total)})"
        text = f"{misfits} fit{'s' * int(sizes[-1] == 1)} no cluster"
    doubts = f"; {n_doubtful:,} got one with a neighbor vote under {DOUBTFUL:.0%}"
    return f"{text}{doubts * bool(n_doubtful)}."


def _move(result: ProfileResult, cluster: int) -> str:
    assert result.new_rows
    points = 100 * result.new_rows.moves[cluster]
    text = f"{points:+.1f} points".replace("-", "−") if abs(points) >= 0.05 else "none"
    return f"<b>{text}</b>" if result.new_rows.is_real[cluster] else _muted(text)


def new_rows(result: ProfileResult) -> str:
    """How the share of each cluster moved."""
    if not result.new_rows:
        waiting = "Connect a table to New Data to give its rows these clusters."
        return _paragraph(escape(result.new_problem or waiting))
    titles = ["Share before", "Share of new rows", "New rows", "Change"]
    rows = [[_cell(_muted("Cluster"), ""), *(_cell(_muted(t), "", "right") for t in titles)]]
    sizes = result.new_rows.sizes
    for cluster, size in enumerate(sizes):
        shares = result.profiles.share(cluster), result.new_rows.shares[cluster]
        texts = [*(f"{share:.1%}" for share in shares), f"{size:,}", _move(result, cluster)]
        name = _name(result, cluster) if cluster < len(sizes) - 1 else "In no cluster"
        rows.append([_cell(name), *(_cell(text, align="right") for text in texts)])
    note = "A change in bold is larger than chance would explain."
    return _paragraph(escape(_new_summary(result))) + _table(rows, "80%") + _note(note)


def _new_rows_briefly(result: ProfileResult) -> str:
    assert result.new_rows
    before, after = result.segments.members.shares, result.new_rows.shares
    real_moves = np.abs(result.new_rows.moves * result.new_rows.is_real)[:-1]
    moves = [
        f"{_name(result, i)} went from {before[i]:.1%} to {after[i]:.1%}."
        for i in np.argsort(-real_moves, kind="stable")[:_MOVES]
        if real_moves[i]
    ]
    moved = " ".join(moves) or "No cluster's share moved more than chance would explain."
    return _paragraph(f"{escape(_new_summary(result))} {moved}")


def report(result: ProfileResult) -> str:
    sizes, unusual = result.segments.members.sizes[:-1], result.profiles.unusual[:_UNUSUAL]
    clusters = sorted(np.argsort(-sizes, kind="stable")[:_CLUSTERS].tolist())
    parts = [_paragraph(f"<b>{escape(result.headline)}</b>", "font-size: 14px")]
    source = f"Data: {result.source.table.name}."
    parts += [
        _paragraph(escape(f"{source} {result.origin}")),
        _sizes_bar(result),
        in_words(result, clusters),
    ]
    if n_more := len(sizes) - len(clusters):
        rows = counted(int(sizes.sum() - sizes[clusters].sum()), "row")
        parts.append(_paragraph(f"Not shown: {counted(n_more, 'smaller cluster')} with {rows}."))
    if result.profiles.describers:
        parts += [_heading("The most important columns"), _grid(result, clusters)]
    if result.new_rows:
        parts += [_heading("New rows"), _new_rows_briefly(result)]
    if unusual:
        names = result.row_names([row for row, _ in unusual])
        lines = [escape(f"{name}: {why}") for name, (_, why) in zip(names, unusual, strict=True)]
        parts += [_heading("The most unusual rows"), _paragraph("<br>".join(lines))]
    # Browsers print no shading unless told to.
    style = "-webkit-print-color-adjust: exact; max-width: 900px; "
    style += f"font-size: {min(11.5, 13.5 - len(clusters) / 2)}px"
    return f'<div style="{style}">{"".join(parts)}</div>'
