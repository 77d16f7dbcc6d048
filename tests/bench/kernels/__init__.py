"""The kernels beside DuckDB and ClickHouse."""
