"""From what the reader found, and what the analyst typed, to the points and theme mentions that count.

It is SQL, so that millions of points never become a DataFrame. It reads the tables `read_points`, `point_catalogue`,
`sentences`, `reviews`, `typed_phrases` and `answered` (the clauses that answer a theme's question).
"""

from engine.sentiment.incidents import COUNTS

PLAIN_SENTENCE = 0.5  # a sentence's sentiment, of 2, below which it passes no verdict

_SIGN = "if(kind = 'praise', 1, -1)"

# No word can silence an incident: only a correction on its own quote does.
POINTS_AFTER_WORDS = f"""
    SELECT p.* EXCLUDE (kind, theme)
    FROM (FROM read_points JOIN (SELECT point, kind, theme FROM point_catalogue) USING (point)) p
    ANTI JOIN (FROM typed_phrases WHERE role IN ('ignored', 'corrected')) t
        ON t.row = p.row AND t.field = p.field AND t.word_start < p.cue_stop AND p.cue_start < t.word_stop
        AND p.kind != 'incident' AND if(t.role = 'ignored', t.theme = p.theme, sign(t.weight) != {_SIGN})
"""

# A point weighs its confidence, and up to three times that in a strongly worded sentence.
WEIGHED_POINTS = f"""(
    SELECT * REPLACE ({_SIGN} * confidence * (1 + greatest(0, {_SIGN} * sentiment)) AS sentiment)
    FROM points JOIN point_catalogue USING (point) JOIN (SELECT sentence, sentiment FROM sentences) USING (sentence)
)"""

# For the themes in $shown. A theme's own word takes the verdict of a corrected word in its clause, else of the points
# there, else of its sentence. It adds nothing to a sentence in which the reader found that theme.
THEME_MENTIONS = f"""
    WITH of_points AS NOT MATERIALIZED (
        SELECT row, theme, start, stop, cue_start AS word_start, cue_stop AS word_stop, sentiment, field, point,
            sentence
        FROM {WEIGHED_POINTS} JOIN (SELECT row, rating FROM reviews) USING (row) WHERE {COUNTS}
    ), words AS (
        SELECT t.row, t.theme, t.start, t.stop, t.field, min(t.word_start) AS word_start,
            arg_min(t.word_stop, t.word_start) AS word_stop, bool_or(role = 'word') AS always,
            min(s.sentence) AS sentence, arg_min(s.sentiment, s.sentence) AS around
        FROM (FROM typed_phrases UNION ALL BY NAME SELECT *, 'word' AS role FROM answered) t JOIN sentences s
            ON s.row = t.row AND s.field = t.field AND t.word_start >= s.start AND t.word_start < s.stop
        WHERE role IN ('word', 'subject') GROUP BY ALL
    ), of_words AS (
        SELECT w.* EXCLUDE around, coalesce(
            (SELECT sum(weight) FROM typed_phrases t
                WHERE (t.row, t.field, t.start) = (w.row, w.field, w.start) AND weight != 0),
            (SELECT if(min(sentiment) < 0, min(sentiment), max(sentiment)) FROM of_points p
                WHERE p.sentence = w.sentence AND p.start < w.stop AND w.start < p.stop),
            if(abs(around) >= {PLAIN_SENTENCE}, around, 0)
        ) AS sentiment
        FROM words w ANTI JOIN of_points USING (sentence, theme)
    )
    SELECT row, theme, start, stop, word_start, word_stop, round(sentiment, 3)::FLOAT AS sentiment, field, point
    FROM (FROM of_points UNION ALL BY NAME FROM of_words WHERE always OR sentiment != 0)
    WHERE theme IN (SELECT unnest($shown::VARCHAR[])) ORDER BY row, field, start, word_start, theme, point
"""
