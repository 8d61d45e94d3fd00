"""Read a pandas DataFrame as Orange's File widget reads the same table from a file."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..core.arrays import Floats
from ..core.limits import InputError
from ..wording import listed
from .preparation import Preparation
from .reading import BLANKS, selected
from .sheet import DAY, Header, Sheet

_MOST_CATEGORIES = 100
_ISO_DATE = r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d.*)?)?"


class FrameReader:
    """A mixin for estimators that take a DataFrame as it comes."""

    def _training_sheet(self, data: Any, target: Any = None) -> Sheet:
        sheet = sheet_of_frame(data)
        if target is not None:
            outcome = sheet_of_frame(
                pd.Series(target).rename(getattr(target, "name", None) or "y").to_frame()
            )
            if len(outcome) != len(sheet):
                raise InputError(f"There are {len(sheet):,} rows but {len(outcome):,} targets.")
            sheet = replace(sheet, outcome=outcome if outcome.headers else None)
        self.n_features_in_ = len(sheet.names)
        if isinstance(data, pd.DataFrame):
            self.feature_names_in_ = np.array(data.columns.map(str), dtype=object)
        elif hasattr(self, "feature_names_in_"):  # of an earlier fit
            del self.feature_names_in_
        return sheet

    @staticmethod
    def _new_sheet(data: Any, preparation: Preparation) -> Sheet:
        sheet, absent = selected(sheet_of_frame(data), preparation.headers)
        if absent:
            raise InputError(f"The rows lack {listed(absent, 8)}, or have another type there.")
        return sheet


def sheet_of_frame(data: Any) -> Sheet:
    """Take a DataFrame, or anything that makes one. The index is not read."""
    if issparse(data):
        return Sheet(tuple(Header(f"x{i}") for i in range(data.shape[1])), data.astype(float))
    frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data).add_prefix("x")
    if (names := frame.columns.map(str)).has_duplicates:
        raise InputError(f"Two columns are named {names[names.duplicated()][0]}. Rename one.")
    headers, columns, texts = [], [], {}
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        header, values = _read(name, cells)
        if header:
            headers.append(header)
            columns.append(values)
        else:
            texts[name] = values
    values = np.array(columns, dtype=float).reshape(len(headers), len(frame)).T
    return Sheet(tuple(headers), np.ascontiguousarray(values), texts)


def _read(name: str, cells: pd.Series) -> tuple[Header | None, np.ndarray]:
    """Free text has no header."""
    if cells.dtype.kind == "M" or isinstance(cells.dtype, pd.PeriodDtype):
        return _times(name, cells if cells.dtype.kind == "M" else cells.dt.to_timestamp())
    if cells.dtype.kind == "m":
        cells = cells.dt.total_seconds()
    if cells.dtype.kind in "iuf":
        return _numbers(name, cells.to_numpy(float, na_value=np.nan))
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = cells.cat.codes.to_numpy(float)
        header = Header(name, tuple(map(str, cells.cat.categories)), is_ordered=cells.cat.ordered)
        return header, np.where(codes < 0, np.nan, codes)
    codes, distinct = pd.factorize(
        cells.astype(object).where(cells.notna(), "").map(str).str.strip()
    )
    words = pd.Series(distinct, dtype=object).mask(distinct.isin(BLANKS))
    known = words.dropna()
    if pd.to_numeric(known, errors="coerce").notna().all():
        return _numbers(name, pd.to_numeric(words).to_numpy(float)[codes])
    if known.str.fullmatch(_ISO_DATE).all():
        times = pd.to_datetime(words, format="ISO8601", utc=True, errors="coerce")
        if times.count() == len(known):
            return _times(name, times.iloc[codes])
    if len(words) > min(round(len(cells) ** 0.7), _MOST_CATEGORIES):
        return None, words.fillna("").to_numpy(object)[codes]
    places, categories = pd.factorize(words, sort=True)
    return Header(name, tuple(categories)), np.where(places < 0, np.nan, places)[codes]


def _numbers(name: str, values: Floats) -> tuple[Header, Floats]:
    """Only 0 and 1, or only 1 and 2, are categories."""
    known = values[~np.isnan(values)]
    if not len(known) or not any(np.isin(known, pair).all() for pair in ((0, 1), (1, 2))):
        return Header(name), values
    levels = np.unique(known)
    return Header(name, tuple(f"{level:g}" for level in levels)), values - levels[0]


def _times(name: str, times: pd.Series) -> tuple[Header, Floats]:
    since = pd.to_datetime(times, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    seconds = since.dt.total_seconds().to_numpy(float)
    return Header(name, has_date=True, has_clock=bool((seconds % DAY > 0).any())), seconds
