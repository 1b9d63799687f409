"""The command line. It reads arguments, calls the Python API, and presents what that returns."""
