"""Servers and sessions for the end-to-end tests, the benchmarks and the demo."""
