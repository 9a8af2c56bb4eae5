"""The most that the reader accepts. Each limit lies well above real use."""

FILE_BYTES = 2_000_000_000
UNPACKED_BYTES = 4_000_000_000
# Reviews pack to about a fifth of their size. Only an archive that unpacks to over SMALL_BYTES is held to the ratio.
PACKING_RATIO = 200
SMALL_BYTES = 50_000_000
SMALL_PARQUET_BYTES = 500_000_000  # Parquet packs repeated values far better
FILES = 20_000
ARCHIVE_DEPTH = 3
JSON_DEPTH = 32
COLUMNS = 2_000
EMPTY_CELLS = 15_000_000  # of a sheet with a stray cell far from its table; each takes 32 bytes
REVIEW_CHARACTERS = 50_000
