"""Runs that outlive a process: saved runs, and hardware runs that are resumed."""
