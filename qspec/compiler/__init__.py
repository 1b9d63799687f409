"""A spec and its params to a plan: weighted circuits, and how to score their shots."""
