"""One interface for work on many items, with local processes and Dask behind it."""
