"""Review sentiment and review time: the parts of CB, User-CF, HR and Time-HR."""
