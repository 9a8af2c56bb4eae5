"""Bytes to text: chardet names the encoding, and ftfy repairs text that was once decoded with the wrong one."""

import codecs

import chardet
import ftfy
import pandas as pd
import pyarrow.compute as pc
from ftfy.chardata import CHARMAP_ENCODINGS

from engine.ingest.questions import Question
from engine.ingest.values.strings import by_distinct, contains, to_arrow

# What spreadsheets and scrapers write. The page offers these; the option takes any of Python's.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "iso8859-1": "Western European (ISO)",
    "cp1250": "Central European (Windows)",
    "cp1257": "Baltic (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp874": "Thai (Windows)",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC)",
    "cp949": "Korean",
}
_UNICODE = ["ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32"]
_LEAST_CONFIDENCE = 0.02
_CHUNK_BYTES = 1 << 20


def _shown_as(encoding: str, first: int, last: int) -> str:
    return "[" + "".join(rf"\x{{{ord(c):x}}}" for c in bytes(range(first, last + 1)).decode(encoding)) + "]"


# ftfy is slow, so it is spared the cells in which it could find nothing: those without the start of a UTF-8 sequence.
_WORTH_ASKING = "|".join(
    [
        *(_shown_as(encoding, 0xC2, 0xF4) + _shown_as(encoding, 0x80, 0xBF) for encoding in CHARMAP_ENCODINGS),
        r"[ÂÃ] |[\x{80}-\x{9f}]",
    ]
)


def encoding_of(name: str, data: bytes) -> str | None:
    """None if the data is no text."""
    found = chardet.detect(
        data, max_bytes=len(data) + 1, prefer_superset=True, include_encodings=[*ENCODINGS, *_UNICODE]
    )
    # Windows-1252 is safe to take on little evidence: if the file is UTF-8 after all, ftfy restores it.
    if found["encoding"] not in (None, "Windows-1252") and found["confidence"] < _LEAST_CONFIDENCE:
        raise Question(
            f"Which encoding does {name} have?",
            reason=f"The encoding of {name} cannot be told. It has few letters to go by, or a damaged character.",
            advice="Give --encoding utf-8, --encoding cp1252 or the one that it was saved with (encoding in Python).",
            answers={ENCODINGS[name]: {"encoding": name} for name in ("utf-8", "cp1252")},
        )
    return found["encoding"]


def as_utf8(data: bytes, encoding: str) -> bytes:
    """Bytes that are no character become U+FFFD."""
    chunks = (data[start : start + _CHUNK_BYTES] for start in range(0, len(data), _CHUNK_BYTES))
    return b"".join(text.encode() for text in codecs.iterdecode(chunks, encoding, errors="replace"))


def repaired(cells: pd.Series) -> pd.Series:
    """The cells with "crÃ¨me" as "crème" again."""
    beyond_ascii = pc.invert(pc.string_is_ascii(to_arrow(cells))).fill_null(False).to_numpy(zero_copy_only=False)
    if not beyond_ascii.any():
        return cells
    suspects = cells[beyond_ascii]
    suspects = suspects[contains(suspects, _WORTH_ASKING)]
    if suspects.empty:
        return cells
    fixed = by_distinct(suspects, lambda distinct: distinct.map(ftfy.fix_encoding).astype("str"))
    return cells if fixed.equals(suspects) else cells.mask(cells.index.isin(fixed.index), fixed)
