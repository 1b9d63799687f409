"""Backends that users bring: any Qiskit `BackendV2` or Sampler V2."""
