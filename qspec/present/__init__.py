"""Every view of a result: for a terminal, as HTML, and as a plot."""
