"""What the page opens with, to be read ahead."""

from functools import partial

from engine.insights.dishes import mentions
from engine.insights.findings import findings

OPENS_WITH = {"screening": [findings], "food": [partial(mentions.by_venue, which=mentions.FOOD)]}
