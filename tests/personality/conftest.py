"""Invented authors whose traits show in a word each."""

import numpy as np
import pandas as pd
import pytest

from engine.analysis.stage_list import STAGES
from engine.personality.traits import FAMILIES, TRAITS

FILLER = "the and we it was a of to in that they with for on had you this but not at from there were".split()  # noqa: SIM905
TELLS = {  # (low, high)
    "mbti_extraversion": ("alone", "party"),
    "mbti_intuition": ("detail", "theory"),
    "mbti_thinking": ("heart", "logic"),
    "mbti_judging": ("whenever", "schedule"),
    "big5_openness": ("usual", "poetry"),
    "big5_conscientiousness": ("messy", "tidy"),
    "big5_extraversion": ("quiet", "dancing"),
    "big5_agreeableness": ("stupid", "thanks"),
    "big5_neuroticism": ("relaxed", "worried"),
}


@pytest.fixture(scope="session")
def tells():
    return TELLS


@pytest.fixture(scope="session")
def labelled_files(tmp_path_factory):
    """A CSV for each family, with 140 training authors and 40 test ones."""
    folder, rng = tmp_path_factory.mktemp("labelled"), np.random.default_rng(0)
    paths = {}
    for family, traits in FAMILIES.items():
        labels = rng.random((180, len(traits))) < 0.5
        texts = []
        for sides in labels:
            words = list(rng.choice(FILLER, rng.integers(110, 150)))
            for trait in TRAITS:
                leaning = 0.2 + 0.6 * sides[traits.index(trait)] if trait in traits else 0.5
                words += [TELLS[trait][int(high)] for high in rng.random(5) < leaning]
            texts.append(" ".join(rng.permutation(words)))
        if family == "mbti":
            letters = ("IE", "SN", "FT", "PJ")
            columns = {"type": ["".join(pair[int(s)] for pair, s in zip(letters, row, strict=True)) for row in labels]}
        else:
            columns = {trait.removeprefix("big5_"): labels[:, index] for index, trait in enumerate(traits)}
        paths[family] = folder / f"{family}.csv"
        pd.DataFrame({"text": texts, **columns, "split": ["train"] * 140 + ["test"] * 40}).to_csv(paths[family])
    return paths


@pytest.fixture(scope="session")
def invented_reviews():
    """1,600 reviews of the demo city."""
    from sample_data import city

    return city.generate(scale=0.2)[0]


@pytest.fixture(scope="session")
def only_personality():
    """The setting `skip` that leaves the personality stage and what it needs."""
    return tuple(sorted(STAGES.keys() - {"screening", "tokens", "personality"}))
