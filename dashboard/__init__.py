"""The dashboard and the command line. Presentation only."""
