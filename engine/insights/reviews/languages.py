"""The languages of the reviews."""

from engine.reader.quality import weak_languages
from engine.source import Source

NOTABLE_SHARE = 0.1


def weak_shares(source: Source) -> dict[str, float]:
    """The reader's weak languages with their shares of the reviews, largest first; none if together they are few."""
    shares = source.query("""
        SELECT language, count(*) / sum(count(*)) OVER () AS share FROM kept WHERE language IS NOT NULL
        GROUP BY language ORDER BY share DESC, language
    """).set_index("language")["share"]
    weak = shares[weak_languages(shares.index)]
    return {str(code): share for code, share in weak.items()} if weak.sum() >= NOTABLE_SHARE else {}
