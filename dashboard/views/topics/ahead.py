"""What the page opens with, to be read ahead."""

from engine.insights.topics import shares, words

OPENS_WITH = {"topics": [shares.prevalence, words.group_words]}
