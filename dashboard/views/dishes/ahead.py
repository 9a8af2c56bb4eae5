"""What the page opens with, to be read ahead."""

from functools import partial

from engine.insights.dishes import mentions

OPENS_WITH = {"food": [partial(mentions.totals, which=mentions.FOOD)]}
