"""What the page opens with, to be read ahead."""

from engine.insights.problems.ranking import firsts

OPENS_WITH = {"themes": [firsts]}
