"""The steps that make a bundled parser: data, network, learning and export."""
