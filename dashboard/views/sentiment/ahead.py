"""What the page opens with, to be read ahead."""

from engine.insights.sentiment import themes

OPENS_WITH = {"sentiment": [themes.theme_summary, themes.tracked_questions]}
