"""What the benchmarks, and the tests that need a real site, are built from. Nothing here runs by itself."""
