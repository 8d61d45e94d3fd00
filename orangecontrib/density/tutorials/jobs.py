"""Write the made-up tables of the examples on a survey, curves and places.

python -m orangecontrib.density.tutorials.jobs
"""

from pathlib import Path

import numpy as np
import pandas as pd

_SCALE = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
# The usual answer, from 0 to 4, of the content, the overworked and the underpaid.
_QUESTIONS = {
    "My pay is fair": (3.2, 3.0, 0.6),
    "I can get promoted": (3.1, 2.6, 0.8),
    "My work is noticed": (3.3, 2.2, 1.0),
    "I have enough time": (3.0, 0.5, 2.9),
    "I can switch off": (3.2, 0.7, 3.0),
    "My team is big enough": (2.9, 0.9, 2.5),
    "I like my colleagues": (2.7, 2.6, 2.6),
    "The canteen is good": (2.0, 2.0, 2.0),
}
_STAFF = (180, 130, 90)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SHOPS = {3: 110, 6: 80, 11: 60}  # by their best month, from 0
# Latitude, longitude, spread in degrees, and calls.
_HOT_SPOTS = ((46.056, 14.505, 0.002, 160), (46.075, 14.54, 0.003, 110), (46.04, 14.47, 0.003, 80))


def survey() -> pd.DataFrame:
    random = np.random.RandomState(0)  # whose numbers no version of numpy changes
    kinds = random.permutation(np.repeat(range(len(_STAFF)), _STAFF))
    table = pd.DataFrame({"Respondent": 1 + np.arange(len(kinds))})
    for question, usual in _QUESTIONS.items():
        answers = _SCALE[random.normal(np.take(usual, kinds), 0.7).round().clip(0, 4).astype(int)]
        table[question] = np.where(random.rand(len(kinds)) < 0.02, "", answers)
    return table


def shops() -> pd.DataFrame:
    """Monthly sales of shops of any size, in three kinds of season."""
    random = np.random.RandomState(0)
    peaks = random.permutation(np.repeat(list(_SHOPS), list(_SHOPS.values())))
    seasons = 0.4 * np.cos((np.arange(12) - peaks[:, None]) * np.pi / 6)
    sales = random.lognormal(6, 0.5, (len(peaks), 1)) * random.lognormal(seasons, 0.12)
    table = pd.DataFrame(sales.round().astype(int), columns=_MONTHS)
    table.insert(0, "Shop", [f"Shop {number + 1}" for number in table.index])
    return table


def calls() -> pd.DataFrame:
    """Calls about noise: three hot spots, and others from all over a town."""
    random = np.random.RandomState(0)
    spots = [random.normal(place, spread, (n, 2)) for *place, spread, n in _HOT_SPOTS]
    town = random.normal((46.056, 14.505), (0.018, 0.03), (650, 2))
    places = random.permutation(np.vstack([*spots, town]))
    return pd.DataFrame(places.round(5), columns=["Latitude", "Longitude"])


TABLES = {"survey.csv": survey, "shops.csv": shops, "calls.csv": calls}

if __name__ == "__main__":
    for name, table in TABLES.items():
        table().to_csv(Path(__file__).with_name(name), index=False, lineterminator="\n")
