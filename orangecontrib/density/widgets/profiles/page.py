"""The one-page report, in the HTML that both Qt's text view and a browser can show."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from ...profiles.cells import Cell
from ...profiles.phrases import percent
from ...profiles.stability import N_RESAMPLES
from ...tables.profiles.new_data import DOUBTFUL
from ...tables.profiles.result import ProfileResult
from ...wording import counted, listed
from ..keyboard import CTRL
from .listings import ALL_ROWS, CHANGE_TITLES, NO_CLUSTER, change_line, written
from .style import MUTED, shade_color, wrapping_parts

# What one page holds. Beyond a few clusters, it gets smaller print and fewer columns.
_CLUSTERS, _FEW_CLUSTERS, _COLUMNS, _COLUMNS_TURNED, _UNUSUAL, _MOVES = 10, 4, 8, 6, 4, 3
_CHANGES, _CHANGES_REPORTED, _FLOWS, _MOVERS, _LEGEND_NAMES = 30, 6, 12, 8, 20
RULE_NOTE = (
    "In brackets is the cluster's median, average or share. A rule covers that share of its "
    "cluster, and is right for that share of the rows that meet it."
)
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


def _who(result: ProfileResult, cluster: int) -> str:
    """A cluster's sentence, and its typical members if rows have names."""
    examples = result.profiles.examples[cluster]
    typical = f"<br>{_muted(escape(f'Typical: {examples}'))}" * bool(examples)
    return escape(result.profiles.clusters[cluster].sentence) + typical


def card(result: ProfileResult, cluster: int | None, is_resampling: bool) -> str:
    """All that is said of one cluster."""
    if cluster is None:
        return _paragraph(escape(f"{result.origin} {result.verdict}")) + _paragraph(
            _muted(f"Click a cluster to read about it. Hold {CTRL} or Shift to pick several.")
        )
    _, _, conditions, rule = result.profiles.clusters[cluster]
    lines = [
        f"{_name(result, cluster)} &nbsp;{_muted(escape(result.size(cluster)))}",
        _who(result, cluster),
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
    is_short = max(map(len, result.segments.names), default=0) <= len("Cluster")
    titles = {
        "Cluster": "11%" if is_short else "22%",
        "Who is in it": "",
        "Rule": "27%",
        "Covers": "7%",
        "Right": "6%",
    }
    titles |= {"Stability": "7%"} if any(stabilities.values()) else {}
    rows = [[_cell(_muted(title), "", width=width) for title, width in titles.items()]]
    for cluster, stability in stabilities.items():
        _, _, conditions, rule = result.profiles.clusters[cluster]
        returns = f"{stability.n_returns}&nbsp;of&nbsp;{N_RESAMPLES}" if stability else "untested"
        texts = [
            f"{_name(result, cluster)}<br>{_muted(escape(result.size(cluster)))}",
            _who(result, cluster),
            escape(conditions) or _NO_RULE,
            escape(percent(rule.coverage)) if rule else "",
            escape(percent(rule.precision)) if rule else "",
            f"{stability.verdict}<br>{_muted(returns)}" if stability else _muted(returns),
        ]
        rows.append(list(map(_cell, texts[: len(titles)])))
    notes = RULE_NOTE
    if "Stability" in titles:
        notes += " Stability is how often the cluster came back on resampled rows."
    return _table(rows) + _note(notes)


def _shaded(cell: Cell) -> str:
    red, green, blue, alpha = shade_color(cell).getRgb()
    fill = f"background-color: rgba({red}, {green}, {blue}, {alpha / 255:.2f});"
    return _cell(
        escape(cell.text).replace("\n", "<br>" if cell.n_known else " "), _RULED + fill, "center"
    )


def shading_note(cells: Sequence[Cell]) -> str:
    note = "Orange is above all rows, and blue is below."
    if any(cell.names_category for cell in cells):
        note += " Green is a category that is more common than in all rows."
    if any(cell.n_known for cell in cells):
        note += " A figure with a count rests on only that many known values."
    return note


def curves_legend(result: ProfileResult) -> str:
    names = (_name(result, i) for i in range(min(len(result.segments.names), _LEGEND_NAMES)))
    return f"{' &nbsp; '.join(names)}<br>{_muted('A band holds the middle nine rows in ten.')}"


def _grid(result: ProfileResult, clusters: list[int]) -> str:
    """Few clusters stand side by side, as in the window. Many need a line each for their names."""
    profiles, is_turned = result.profiles, len(clusters) > _FEW_CLUSTERS
    most = _COLUMNS_TURNED if is_turned else _COLUMNS
    useful = [
        i for i in profiles.shown if profiles.contrasts[i].importance or i in profiles.outcomes
    ]
    # A curve has its own picture.
    shown = [i for i in useful if not profiles.describers[i].curve][:most] or profiles.shown[:1]
    across = [ALL_ROWS, *(_name(result, cluster) for cluster in clusters)]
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
    note = shading_note([cell for line in cells for cell in line])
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


def new_summary(result: ProfileResult) -> str:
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
    """What changed, how the share of each cluster moved, and who moved."""
    if not result.new_rows:
        return _paragraph(escape(result.new_problem))
    titles = ["Share before", "Share of new rows", "New rows", "Change"]
    rows = [[_cell(_muted("Cluster"), ""), *(_cell(_muted(t), "", "right") for t in titles)]]
    sizes = result.new_rows.sizes
    for cluster, size in enumerate(sizes):
        shares = result.profiles.share(cluster), result.new_rows.shares[cluster]
        texts = [*(f"{share:.1%}" for share in shares), f"{size:,}", _move(result, cluster)]
        name = _name(result, cluster) if cluster < len(sizes) - 1 else NO_CLUSTER
        rows.append([_cell(name), *(_cell(text, align="right") for text in texts)])
    note = "A change in bold is larger than chance would explain."
    parts = [_paragraph(escape(new_summary(result))), _changes(result, _CHANGES)]
    parts += [_heading("Shares"), _table(rows, "80%"), _note(note)]
    if result.new_rows.migration:
        parts += [_heading("Who moved"), _migration(result, _FLOWS)]
    return "".join(parts)


def _listing(titles: Sequence[str], lines: Iterable[Iterable[str]], width: str) -> str:
    head = [_cell(_muted(title), "") for title in titles]
    return _table([head, *(map(_cell, line) for line in lines)], width)


def changes_summary(result: ProfileResult) -> str:
    assert result.new_rows
    if not (changes := result.new_rows.changes):
        return "No figure changed more than chance would explain."
    overall = [
        f"{describer.name} went from {before.text} to {after.text} ({before.measure})"
        for cluster, describer, before, after, _ in changes
        if cluster is None
    ][:_MOVES]
    return f"In all rows, {listed(overall)}." if overall else "Only single clusters changed."


def _changes(result: ProfileResult, most: int) -> str:
    assert result.new_rows
    changes, html = result.new_rows.changes, _paragraph(f"<b>{escape(changes_summary(result))}</b>")
    if not changes:
        return html
    lines = (
        [escape(written(entry)) for entry in change_line(result, change)]
        for change in changes[:most]
    )
    note = "Changes beyond chance, first those that are largest beside the column's spread."
    more = f" The workbook has all {len(changes):,}." * (len(changes) > most)
    return html + _listing(CHANGE_TITLES, lines, "80%") + _note(note + more)


def migration_summary(result: ProfileResult) -> str:
    assert result.new_rows and result.new_rows.migration
    key, rows, before, after = result.new_rows.migration
    moved = np.count_nonzero(before != after)
    return f"By {key}, both tables share {counted(len(rows), 'row')}, of which {moved:,} moved."


def _migration(result: ProfileResult, most: int) -> str:
    assert result.new_rows and result.new_rows.migration
    lines = []
    for *ends, rows in result.new_rows.migration.flows[:most]:
        names = result.profiles.identity.listed(rows[:_MOVERS])
        names += f" and {len(rows) - _MOVERS:,} more" * (len(rows) > _MOVERS)
        clusters = (NO_CLUSTER if end < 0 else _name(result, end) for end in ends)
        lines.append([*clusters, f"{len(rows):,}", escape(names)])
    flows = _listing(["From", "To", "Rows", "Who"], lines, "100%") if lines else ""
    return _paragraph(escape(migration_summary(result))) + flows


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
    html = _paragraph(f"{escape(new_summary(result))} {moved}") + _changes(
        result, _CHANGES_REPORTED
    )
    return html + _migration(result, _MOVES) if result.new_rows.migration else html


def report(result: ProfileResult, curves_picture: str) -> str:
    sizes, unusual = result.segments.members.sizes[:-1], result.profiles.unusual[:_UNUSUAL]
    clusters = sorted(np.argsort(-sizes, kind="stable")[:_CLUSTERS].tolist())
    parts = [_paragraph(f"<b>{escape(result.headline)}</b>", "font-size: 14px")]
    source = f"Data: {result.source.table.name}."
    parts += [
        _paragraph(escape(f"{source} {result.origin} {result.verdict}")),
        _sizes_bar(result),
        in_words(result, clusters),
    ]
    if n_more := len(sizes) - len(clusters):
        rows = counted(int(sizes.sum() - sizes[clusters].sum()), "row")
        parts.append(_paragraph(f"Not shown: {counted(n_more, 'smaller cluster')} with {rows}."))
    if curves_picture:
        parts += [_heading("Curves"), curves_picture, _paragraph(curves_legend(result))]
    if result.profiles.describers:
        parts += [_heading("The most important columns"), _grid(result, clusters)]
    if result.new_rows:
        parts += [_heading("New rows"), _new_rows_briefly(result)]
    if unusual:
        names = result.profiles.identity.names([row for row, _ in unusual])
        lines = [escape(f"{name}: {why}") for name, (_, why) in zip(names, unusual, strict=True)]
        parts += [_heading("The most unusual rows"), _paragraph("<br>".join(lines))]
    # Browsers print no shading unless told to.
    style = "-webkit-print-color-adjust: exact; max-width: 900px; "
    style += f"font-size: {min(11.5, 13.5 - len(clusters) / 2)}px"
    return f'<div style="{style}">{"".join(parts)}</div>'
