"""The command line. It only presents what the Python API returns."""
