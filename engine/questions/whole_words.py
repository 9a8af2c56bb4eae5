"""Finding words and phrases whole, whatever their case, accents and style of apostrophe.

The patterns are written in what Python and DuckDB's RE2 have in common, so they use no look-around.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby

import pandas as pd

from engine.columns import FIELD, HEADLINE, ROW, TEXT
from engine.questions.bit_sets import among
from engine.source import Source
from engine.text.boundaries import chinese_words
from engine.text.lang import language, without_accents

SPAN_TYPES = {ROW: "int32", FIELD: "str", "start": "int32", "stop": "int32"}

_ACCENTS = "\u0300-\u036f"
# Digits, and the scripts that put spaces between words: Latin, Greek, Cyrillic, Hebrew, Arabic and those of India.
_SPACED = f"0-9A-Za-zÀ-ÖØ-öø-ɏ{_ACCENTS}\u0386-\u052f\u05d0-\u05ea\u0620-\u0669\u0900-\u0963\u0980-\u0dff\u1e00-\u1fff"
_HANGUL, _KATAKANA, _KANA, _HAN = "가-힣", "ァ-ヺー", "ぁ-ヺ", "\u3400-\u9fff"
_APOSTROPHES = "'’‘´`ʼ′"
_LIGATURES = {"oe": "œ", "ae": "æ", "ss": "ß"}
_STROKED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i"}
_PLAIN = str.maketrans(_STROKED | {joined: pair for pair, joined in _LIGATURES.items()})
_GLUED = "不没很太挺好超真最更较微偏也都还就又了的得是有吃喝点些"  # what the segmenter joins to a word: 不辣, 太咸了
_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_PATTERN_LETTERS = 600  # RE2 is ten times slower on a much longer pattern
_CONTEXT = 12  # characters on either side, within which a Chinese text is cut into words

# Of the pattern's groups, one holds the term and the others are empty.
_FIRST_PLACES = f"""
    WITH matches AS MATERIALIZED (
        SELECT row, if(in_text, '{TEXT}', '{HEADLINE}') AS field,
            length(regexp_replace(written, '(?:' || $pattern || ')(?s:.*)', '')) AS before,
            regexp_extract(written, $pattern) AS found
        FROM (
            SELECT row, in_text, if(in_text, text, headline) AS written
            FROM (SELECT row, text, headline, regexp_matches(text, $pattern) AS in_text FROM reviews WHERE {{}})
            WHERE in_text OR regexp_matches(headline, $pattern)
        )
    ), groups AS (
        SELECT found, unnest(regexp_extract(found, $pattern, $groups)) FROM (SELECT DISTINCT found FROM matches)
    )
    SELECT row, field, before + strpos(found, term) - 1 AS start, start + length(term) AS stop
    FROM matches JOIN (SELECT found, concat(*COLUMNS(* EXCLUDE found)) AS term FROM groups) USING (found)
"""
_MAY_HOLD = "regexp_matches(strip_accents(replace(concat(text, ' ', headline), chr(0), ' ')), strip_accents($roughly))"
_HOLDING = "FROM reviews WHERE regexp_matches(text, $pattern) OR regexp_matches(headline, $pattern)"


def holding(source: Source, terms: Sequence[str]) -> pd.Series:
    """The rows of the reviews that hold any of the terms."""
    chinese, others = _by_script(terms)
    found = [_chinese_places(source, chinese)[ROW]] if chinese else []
    found += [source.query(f"SELECT row {_HOLDING}", pattern=pattern)[ROW] for pattern in _patterns(others)]
    return pd.concat(found).drop_duplicates()


def first_places(source: Source, terms: Sequence[str], rows: pd.Series) -> pd.DataFrame:
    """A place where each of these reviews holds one of the terms, if it does: `row`, `field`, `start`, `stop`."""
    condition, parameters = among(ROW, rows, "rows")
    chinese, others = _by_script(terms)
    found = [_chinese_places(source, chinese)] if chinese else []
    for pattern in _patterns(others):
        groups = [f"group_{number}" for number in range(len(_GROUP.findall(pattern)))]
        found.append(source.query(_FIRST_PLACES.format(condition), pattern=pattern, groups=groups, **parameters))
    return pd.concat(found).astype(SPAN_TYPES).drop_duplicates(ROW)


def may_hold(terms: Sequence[str]) -> tuple[str, dict[str, object]]:
    """SQL for the reviews that hold any of the terms and a few more, and its parameter. It takes one quick pass."""
    pattern = "(?i)" + "|".join("".join(map(_roughly, _parts(term))) for term in terms)
    return _MAY_HOLD, {"roughly": pattern}


def spans_in(text: str, terms: Sequence[str]) -> list[tuple[int, int]]:
    """Every place where the text holds one of the terms."""
    chinese, others = _by_script(terms)
    found = list(_spans(text, _pattern(others))) if others else []
    if chinese:
        found += [span for span in _spans(text, _pattern(chinese)) if _is_chinese_word(text, *span)]
    return sorted(found)


def _by_script(terms: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those in Chinese characters, whose ends no pattern can see, and the others."""
    chinese = tuple(term for term in terms if re.fullmatch(f"[{_HAN}]+", term))
    return chinese, tuple(term for term in terms if term not in chinese)


def _chinese_places(source: Source, terms: tuple[str, ...]) -> pd.DataFrame:
    reviews = source.query(f"SELECT row, text, headline {_HOLDING}", pattern=_pattern(terms))
    places = [
        (row, field, *span)
        for row, *texts in reviews.itertuples(index=False)
        for field, text in zip((TEXT, HEADLINE), texts, strict=True)
        if isinstance(text, str)
        for span in spans_in(text, terms)[:1]
    ]
    return pd.DataFrame(places, columns=list(SPAN_TYPES)).astype(SPAN_TYPES)


def _is_chinese_word(text: str, start: int, stop: int) -> bool:
    """和服 is not in 环境和服务, nor 面 in 里面. A longer word may be part of a compound, as 牛肉 is of 牛肉面."""
    first = max(0, start - _CONTEXT)
    around = text[first : stop + _CONTEXT]
    if re.search(f"[{_KANA}]", around):  # Japanese, which the segmenter does not know
        return stop - start > 1 or not re.search(f"[{_HAN}]{{2}}", text[max(0, start - 1) : stop + 1])
    cuts = list(accumulate(map(len, chinese_words(around)), initial=first))
    left, right = max(cut for cut in cuts if cut <= start), min(cut for cut in cuts if cut >= stop)
    if stop - start > 1 and not any(start < cut < stop for cut in cuts):
        return True
    return not (text[left:start] + text[stop:right]).strip(_GLUED)


def _spans(text: str, pattern: str) -> Iterator[tuple[int, int]]:
    compiled, at = re.compile(pattern), 0
    while match := compiled.search(text, at):
        span = match.span(match.lastindex or 0)
        yield span
        at = span[1]  # what ends one word may start the next


def _patterns(terms: tuple[str, ...]) -> list[str]:
    totals = accumulate(map(len, terms))
    parts = groupby(zip(totals, terms, strict=True), lambda pair: pair[0] // _PATTERN_LETTERS)
    return [_pattern(tuple(term for _, term in part)) for _, part in parts]


@lru_cache(64)
def _pattern(terms: tuple[str, ...]) -> str:
    """Each term is in a group, between what may come before and after it."""
    by_ends = defaultdict(list)
    for term in terms:
        by_ends[_before(term), _after(term)].append(_spellings(term))
    return "|".join(f"{before}({'|'.join(own)}){after}" for (before, after), own in by_ends.items())


def _before(term: str) -> str:
    scripts = (script for script in (_SPACED, _HANGUL, _KATAKANA) if re.match(f"[{script}]", term))
    return next((f"(?:^|[^{script}])" for script in scripts), "")


def _after(term: str) -> str:
    if re.match(f"[{_SPACED}]", term[-1]):  # "chef" is in "chef's", but "can" is not in "can't"
        return f"(?:$|[^{_SPACED}{_APOSTROPHES}]|[{_APOSTROPHES}](?:$|[^tT]))"
    if re.match(f"[{_KATAKANA}]", term[-1]):
        return f"(?:$|[^{_KATAKANA}])"
    if re.fullmatch(f"[{_HANGUL}]", term):  # a longer Korean word takes any ending, and this one only particles
        return f"(?:{'|'.join(sorted(language('ko').particles))}){{0,2}}(?:$|[^{_HANGUL}])"
    return ""


def _spellings(term: str) -> str:
    return "".join(map(_written, _parts(term)))


def _parts(term: str) -> list[str]:
    return re.findall(rf"{'|'.join(_LIGATURES)}|[\s-]+|.", without_accents(term.lower()).translate(_PLAIN))


def _roughly(part: str) -> str:
    """Without accents and the ends of words, RE2's automaton stays small however many the terms."""
    if part in _LIGATURES:
        return f"(?:{_roughly(part[0])}{_roughly(part[1])}|{_LIGATURES[part]})"
    if part in _APOSTROPHES or not part.strip(" -"):
        return _written(part)
    stroked = "".join(letter for letter, plain in _STROKED.items() if plain == part)
    return f"[{part}{stroked}]" if stroked else re.escape(part)


def _written(part: str) -> str:
    """Case is ignored letter by letter: Python takes ten times as long to compile a pattern that ignores it all."""
    if part in _LIGATURES:
        return f"(?:{_written(part[0])}{_written(part[1])}|(?i:{_LIGATURES[part]}))"
    if not part.strip(" -"):
        return "[ \t\r\n\u00a0\u202f\u3000‐‑–-]+"
    if part in _APOSTROPHES:
        return f"[{_APOSTROPHES}]"
    return f"[{_accented()[part]}][{_ACCENTS}]*" if part in _accented() else f"(?i:{re.escape(part)})"


@cache
def _accented() -> dict[str, str]:
    """Each Latin letter in all its forms."""
    forms: dict[str, str] = defaultdict(str)
    for letter in map(chr, (*range(ord("A"), 0x250), *range(0x1EA0, 0x1F00))):
        base = _STROKED.get(letter.lower()) or unicodedata.normalize("NFD", letter)[0].lower()
        if "a" <= base <= "z":
            forms[base] += letter
    return dict(forms)
