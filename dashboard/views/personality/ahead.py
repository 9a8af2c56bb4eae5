"""What the page opens with, to be read ahead."""

from engine.insights.personality import profiles

OPENS_WITH = {"personality": [profiles.coverage]}
