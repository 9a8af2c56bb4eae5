"""Which reviews have words. Asking that of `text` itself reads every text, so one query does it for all others."""

from engine.questions.bit_sets import among
from engine.source import Source, recalled


@recalled
def with_words(source: Source) -> tuple[str, dict[str, object]]:
    """SQL over `row` for a review with a text or a headline, and what it binds."""
    rows = source.query("SELECT row FROM reviews WHERE text IS NOT NULL OR headline IS NOT NULL")["row"]
    return among("row", rows, "worded")
