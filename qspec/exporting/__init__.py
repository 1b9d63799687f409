"""A plan as programs that run without qspec, and as pictures."""
