import numpy as np
import pandas as pd
import pytest
from Orange.data import table_from_frame

from orangecontrib.density.tables.dataset import Dataset

ROWS = np.arange(300)
NAMES = [f"K{row % 60}" for row in ROWS]


def note(columns):
    amounts = np.random.default_rng(0).normal(size=len(ROWS))
    return Dataset.from_table(table_from_frame(pd.DataFrame(columns | {"x": amounts}))).key_note


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"OrderID": ROWS, "CUSTOMERNAME": NAMES}, "orders, not customers: CUSTOMERNAME"),
        ({"patient_id": ROWS % 60}, "visits, not patients: patient_id has only 60 values in 300"),
        ({"Invoice No.": pd.Categorical(NAMES)}, "items, not invoices"),
    ],
)
def test_a_log_is_noticed(columns, words):
    assert words in note(columns)


@pytest.mark.parametrize(
    "columns",
    [
        {"state": NAMES, "area_code": ROWS % 30, "zip": ROWS % 90, "account_length": ROWS % 50},
        {"CustomerID": ROWS, "Customer Name": NAMES, "account_id": ROWS % 60},
        {"customer": ROWS % 280},
        {"customer": ROWS % 3, "customer_type": NAMES, "customers": ROWS % 40},
    ],
)
def test_other_repeats_are_not(columns):
    assert note(columns) == ""
