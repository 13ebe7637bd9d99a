"""Runs trickhall as real processes on real servers, for tests and benchmarks."""
