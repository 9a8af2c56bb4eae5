"""What several pages share: cards, tabs, quotes and the evidence drawer."""
