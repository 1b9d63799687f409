"""IBM's hardware, through qiskit-ibm-runtime. A run is on disk before any job is sent."""
