"""Benchmarks. Each module here with an `async def measure(bench)` is one; see `__main__`."""
