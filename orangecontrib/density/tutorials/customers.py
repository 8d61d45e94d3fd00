"""Write the made-up customers of the example on segments, with the mess that real tables have.

python -m orangecontrib.density.tutorials.customers
"""

import csv
from pathlib import Path

import numpy as np

HEADER = (
    *("Customer ID", "Age", "Income", "Orders per Year", "Basket", "Discount Share"),
    *("Channel", "Region", "Country", "Renewed"),
)
# The means of age, income, orders, basket and discount; the usual channel; the share that renews.
KINDS = {
    "bargain hunters": ((28, 31_000, 30, 22, 0.62), "App", 0.45),
    "families": ((42, 58_000, 48, 85, 0.30), "Store", 0.85),
    "big spenders": ((47, 104_000, 13, 170, 0.10), "Web", 0.75),
    "seniors": ((69, 36_000, 14, 40, 0.14), "Store", 0.90),
}
_DEVIATIONS = 4, 6_000, 3.5, 7, 0.04
_LEAST = 18, 10_000, 1, 5, 0
_CHANNELS, _REGIONS = ("App", "Store", "Web"), ("East", "North", "South", "West")
# The rows of each kind, and the first ID.
FILES = {
    "customers.csv": ((260, 340, 120, 180), 1001),
    "new-customers.csv": ((135, 90, 35, 40), 5001),
}


def customers(sizes: tuple[int, ...], first_id: int) -> tuple[list[list[object]], list[str]]:
    """Return the rows, and the kind of each."""
    random = np.random.RandomState(first_id)  # whose numbers no version of numpy changes
    kinds, rows = random.permutation(np.repeat(list(KINDS), sizes)).tolist(), []
    for number, kind in enumerate(kinds, first_id):
        means, usual, renewing = KINDS[kind]
        age, income, orders, basket, discount = np.maximum(
            random.normal(means, _DEVIATIONS), _LEAST
        )
        numbers = [round(age), round(income / 100) * 100, round(orders), f"{basket:.2f}"]
        channel = usual if random.rand() < 0.7 else random.choice(_CHANNELS)
        renewed = "Yes" if random.rand() < renewing else "No"
        others = [f"{discount:.2f}", channel, random.choice(_REGIONS), "US", renewed]
        rows.append([number, *numbers, *others])
    for row in random.choice(len(rows), len(rows) // 30, replace=False):
        rows[row][HEADER.index("Income")] = ""
    return rows, kinds


def tables() -> dict[str, list[list[object]]]:
    old, new = (customers(*arguments)[0] for arguments in FILES.values())
    old[57][HEADER.index("Age")] = 340
    old[411][HEADER.index("Income")] = 9_999_999
    old[702][HEADER.index("Basket")] = "8450.00"  # a lost decimal point
    for row in new[40::60]:  # small businesses, which are like no earlier customer
        row[HEADER.index("Orders per Year")], row[HEADER.index("Basket")] = 80, "290.00"
    return dict(zip(FILES, (old, new), strict=True))


if __name__ == "__main__":
    for name, rows in tables().items():
        with Path(__file__).with_name(name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows([HEADER, *rows])
