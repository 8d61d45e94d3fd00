"""Notice a log, which has several rows for each of the things that the user may want to cluster."""

import re

import pandas as pd

from .description import Description
from .sheet import FEW_LEVELS

_ID = "(id|key|no|nr|num|number|code|name|email)"
#: Patterns for a key's name, and what its rows may be. Zip codes and products repeat in any table.
_OWNERS = {
    f"(customer|client|buyer|shopper){_ID}?": "orders",
    f"(patient){_ID}?": "visits",
    f"(user|visitor){_ID}?": "events",
    f"(member|subscriber|account|donor){_ID}": "payments",
    f"(employee|student|participant|respondent|subject|device){_ID}": "measurements",
    "(order|invoice|receipt|basket|transaction)(id|no|nr|number)": "items",
}
_LEAST_ROWS_EACH = 1.5  # fewer are taken for duplicates


def repeated_key_note(description: Description) -> str:
    """Go by the first key that the table has: if each customer has one row, all is well."""
    sheet = description.sheet
    letters = {name: re.sub(r"[\W_]", "", name.lower()) for name in sheet.names}
    for pattern, records in _OWNERS.items():
        is_key, keys = re.compile(pattern).fullmatch, []
        for name in sheet.names:
            if found := is_key(letters[name]):
                cells = pd.Series(sheet.texts[name] if name in sheet.texts else sheet.column(name))
                cells = cells[cells != ""]
                keys.append((cells.nunique(), cells.count(), name, found[1]))
        n_owners, n_rows, name, owner = max(keys, default=(0, 0, "", ""))
        if n_owners >= FEW_LEVELS:
            return (
                f"The rows are records such as {records}, not {owner}s: {name} has only "
                f"{n_owners:,} values in {n_rows:,} rows. To cluster {owner}s, first make one row "
                "for each with Orange's Group By."
            ) * bool(n_rows >= _LEAST_ROWS_EACH * n_owners)
    return ""
