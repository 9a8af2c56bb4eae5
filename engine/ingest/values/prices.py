"""Prices as a level from 1 to 4, whether written "$$", "moderate", 2 or "€10 - €20"."""

import numpy as np
import pandas as pd

from engine.ingest.values.numbers import DECIMAL, to_floats, without_thousands
from engine.ingest.values.strings import contains, extract, plain, replace
from engine.ingest.values.words import WORDS, ranks

# The most a meal costs at levels 1 to 3, in dollars, euros or pounds.
LEVEL_LIMITS = (10, 30, 60)
_LEVEL_WORDS = ranks(WORDS["prices"]["levels"])


def parse_prices(column: pd.Series) -> pd.Series:
    """Levels, one per venue. Amounts in an unnamed or another currency are ranked among the file's venues."""
    cells = without_thousands(plain(column))
    signs = extract(cells, r"^(?P<low>\p{Sc}{1,5})(?: ?[-–] ?(?P<high>\p{Sc}{1,5}))?$")
    from_signs = np.floor(pd.DataFrame({end: signs[end].str.len() for end in signs}).mean(axis=1)).clip(upper=4)
    from_words = replace(replace(cells, "[_-]", " "), "^price level ", "").map(_LEVEL_WORDS).astype("float64")

    ends = extract(cells, rf"^\D*(?P<low>{DECIMAL})(?:\D{{1,8}}(?P<high>{DECIMAL}))?\D*$")
    amounts = pd.DataFrame({end: to_floats(ends[end]) for end in ends}).mean(axis=1)
    amounts = amounts.where(amounts > 0)
    if contains(cells, r"\d.*(?:[$€£]|usd|eur|gbp)|(?:[$€£]|usd|eur|gbp).*\d").any():
        from_amounts = (1 + sum(amounts > limit for limit in LEVEL_LIMITS) + 0 * amounts).astype("float64")
    elif amounts.max() <= 5:
        from_amounts = amounts.round().clip(1, 4)
    else:
        from_amounts = np.ceil(4 * (amounts.rank() - 0.5) / amounts.count())
    return from_signs.fillna(from_words).fillna(from_amounts)
