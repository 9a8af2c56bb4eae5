"""Who may view an analysis, and the analysis as they see it."""
