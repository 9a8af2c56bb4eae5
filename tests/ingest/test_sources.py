"""What carries over from a source's earlier exports, and dates that cannot be."""

import pandas as pd
import pytest

from engine.ingest.values.dates import AmbiguousDates

HEADER = "guest,rating,date,text\n"
FIRST = HEADER + "Ada,10,25/01/2024,Lovely\nBo,7,03/02/2024,Fine\n"
BAD_WEEK = HEADER + "Cy,4,05/03/2024,Slow\nDi,0,06/03/2024,\n"


def test_scale_and_date_order_carry_over_to_the_next_export(read):
    reviews = read(BAD_WEEK, "next.csv", earlier=read(FIRST).report).reviews
    assert reviews["rating"].tolist() == [2, 0.5]
    assert reviews["date"].dt.month.tolist() == [3, 3]


def test_nothing_carries_over_to_another_site(read):
    earlier = read(FIRST, "thefork.csv").report
    with pytest.raises(AmbiguousDates):
        read(BAD_WEEK, "google.csv", earlier=earlier)
    assert read(BAD_WEEK, "google.csv", earlier=earlier, date_order="day-first").reviews["rating"][0] == 4


def test_a_scale_that_the_file_states_is_not_overruled(read):
    later = read(HEADER + "Cy,4/5,2024-03-05,Slow\n", "next.csv", earlier=read(FIRST).report)
    assert later.reviews["rating"].tolist() == [4]


def test_a_date_in_the_future_is_reported_and_left_empty(read):
    dataset = read(HEADER + "Ada,5,2024-06-01,Lovely\nBo,4,2092-06-01,Fine\n")
    assert dataset.reviews["date"].tolist() == [pd.Timestamp("2024-06-01"), pd.NaT]
    assert dataset.reviews["date_precision"].count() == 1
    assert any('in the future, such as "2092-06-01" on line 3' in note for note in dataset.report.notes)
