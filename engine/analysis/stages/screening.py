"""Decides which reviews the models see."""

import numpy as np

from engine.analysis.context import Context


def run(context: Context) -> None:
    reviews = context.table("reviews")
    column = context.settings.split_column
    drawn = np.random.default_rng(context.settings.seed).random(len(reviews)) < context.settings.test_share
    test = (reviews[column] == "test").to_numpy() if column else drawn
    fits = ~test & (reviews.added <= context.fitted_through)
    context.write("splits", reviews[["row"]].assign(split=np.where(test, "test", "train"), trains=~test, fits=fits))
    context.write("left_out", reviews[["row"]].assign(reason="").iloc[:0])
