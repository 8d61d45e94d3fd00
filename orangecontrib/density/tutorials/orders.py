"""Write the made-up log of orders for the example on Group By.

python -m orangecontrib.density.tutorials.orders
"""

from pathlib import Path

import numpy as np
import pandas as pd

# The number of customers, and the means of their orders in the year, amount and discount.
KINDS = {
    "Regulars": (75, 15, 35, 0.06),
    "Bargain hunters": (60, 8, 70, 0.40),
    "Big spenders": (45, 4, 190, 0.10),
}


def orders() -> pd.DataFrame:
    random = np.random.RandomState(0)  # whose numbers no version of numpy changes
    means = np.repeat([kind[1:] for kind in KINDS.values()], [k[0] for k in KINDS.values()], axis=0)
    habits = random.permutation(means) * random.lognormal(0, 0.1, means.shape)
    buyers = random.permutation(np.repeat(range(len(habits)), habits[:, 0].round().astype(int)))
    days = np.sort(random.randint(365, size=len(buyers)))
    return pd.DataFrame(
        {
            "Order": 10_001 + np.arange(len(buyers)),
            "Date": np.datetime64("2025-01-01") + days,
            "Customer": [f"K{101 + buyer}" for buyer in buyers],
            "Amount": (habits[buyers, 1] * random.lognormal(0, 0.2, len(buyers))).round(2),
            "Discount": random.normal(habits[buyers, 2], 0.05).clip(0).round(2),
        }
    )


if __name__ == "__main__":
    orders().to_csv(Path(__file__).with_name("orders.csv"), index=False, lineterminator="\n")
