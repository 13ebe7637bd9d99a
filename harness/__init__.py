"""Runs trickhall as real processes on real servers, for tests and benchmarks."""

from trickhall.cli.main import prepare_for_grpc

prepare_for_grpc()
