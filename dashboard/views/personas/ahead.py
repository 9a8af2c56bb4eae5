"""What the page opens with, to be read ahead."""

from engine.insights.personas import portraits

OPENS_WITH = {"personas": [portraits.cards]}
