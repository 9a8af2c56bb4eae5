"""Input past each real limit is refused by a process whose memory is capped far below what that input would take."""

import gzip
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from engine.ingest import limits

READ_ALL = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2_000_000_000,) * 2)
import engine
for path in sys.argv[1:]:
    try:
        print("read", len(engine.read_reviews([path]).reviews), flush=True)
    except engine.UserError as error:
        print(error, flush=True)
"""


def write_oversized(folder):
    """Writes the files, and returns what each one's refusal must say."""
    with (folder / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    (folder / "swelling.csv.gz").write_bytes(gzip.compress(b"5" * 50_000_000) * 20)
    with zipfile.ZipFile(folder / "swelling.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 2 * limits.SMALL_BYTES)
    with zipfile.ZipFile(folder / "many.zip", "w") as archive:
        for number in range(limits.FILES + 1):
            archive.writestr(f"{number}.csv", "rating\n5")
    (folder / "deep.json").write_text('{"a":' * 100_000 + "1" + "}" * 100_000)
    (folder / "wide.csv").write_text((",".join(f"c{n}" for n in range(limits.COLUMNS + 1)) + "\n") * 2)
    with xlsxwriter.Workbook(folder / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["rating", 5])
        sheet.write(1_048_575, 16_383, "a stray cell")
    repeated = pa.DictionaryArray.from_arrays(np.zeros(400_000, np.int8), ["yum " * 10_000])
    pq.write_table(pa.table({"text": repeated}), folder / "repeated.parquet", store_schema=False)
    return {
        "huge.csv": "larger than",
        "swelling.csv.gz": "times",
        "swelling.xlsx": "times",
        "many.zip": "files",
        "deep.json": "nested",
        "wide.csv": "columns",
        "far.xlsx": "cells",
        "repeated.parquet": "unpacks",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_input_past_each_limit_is_refused_under_a_memory_cap(tmp_path):
    expected = write_oversized(tmp_path)
    done = subprocess.run([sys.executable, "-c", READ_ALL, *expected], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for cause, refusal in zip(expected.values(), done.stdout.splitlines(), strict=True):
        assert cause in refusal
