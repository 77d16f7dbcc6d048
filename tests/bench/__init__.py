"""The benchmarks and the demo. docs/benchmarks.md describes them."""
