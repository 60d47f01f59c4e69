"""The Python calls: `certify`, `extract`, `estimate` and `threshold`. docs/api.md is their reference."""
