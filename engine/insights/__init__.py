"""The statistics that pages show, as queries over an analysis."""
