"""The Python calls: `certify`, `extract` and `estimate`. docs/api.md is their reference."""
