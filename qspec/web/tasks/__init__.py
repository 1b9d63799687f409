"""The work that needs a spec loaded or compiled. It happens only in worker processes."""
