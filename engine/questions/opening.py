"""An analysis' index, as the person who asks may use it."""

import json
import threading

from cachetools import LRUCache, cached

from engine.columns import LANGUAGE
from engine.mask import BLANK, UNREAD
from engine.questions.index import SearchIndex
from engine.reader.vectors import SentenceVectors
from engine.source import Source
from engine.text.tokens import tokenize

STAGE = "search"
READING_FILE = "reading.json"  # names the reader's output that was indexed

_BLANKED = """
    SELECT sentence, language,
        if(unread, $blank, substr(if(field = 'text', text, headline), start + 1, stop - start)) AS written
    FROM sentences JOIN (
        SELECT row, language, text, headline, coalesce(text, headline) = $unread AS unread FROM reviews
        WHERE unread OR contains(text, $blank) OR contains(headline, $blank)
    ) USING (row) WHERE contains(written, $blank) ORDER BY sentence
"""


def has_index(source: Source) -> bool:
    """It has none in format 1, nor while a run has read new reviews and not yet indexed them."""
    if not (source.ran(STAGE) and source.ran("reader")):
        return False
    return json.loads((source.folder_of(STAGE) / READING_FILE).read_bytes()) == source.folder_of("reader").name


def open_index(source: Source) -> SearchIndex:
    return _as_viewed(source) if source.mask.key else _stored(source)


@cached(LRUCache(2), key=lambda source: source.folder_of(STAGE), condition=threading.Condition())
def _stored(source: Source) -> SearchIndex:
    return SearchIndex.load(source.folder_of(STAGE), SentenceVectors(source.batches_of("reader")))


@cached(LRUCache(2), key=lambda source: (source.root, source.results_key), condition=threading.Condition())
def _as_viewed(source: Source) -> SearchIndex:
    """Sentences with a blanked name are read again as the viewer sees them, so that no name leads to them."""
    blanked = source.query(_BLANKED, blank=BLANK, unread=UNREAD)
    tokens = tokenize([text.replace(BLANK, "") for text in blanked["written"]])
    return _stored(source).reread(blanked["sentence"].to_numpy(), tokens, blanked[LANGUAGE].tolist())
