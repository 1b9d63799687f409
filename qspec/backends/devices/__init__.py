"""Compiles circuits for a device, and simulates a device from its calibration."""
