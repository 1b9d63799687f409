"""The one way to run: a job, what it would cost, and how it is stored and resumed."""
