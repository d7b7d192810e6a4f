"""Measures the quality of topics against targets: see docs/evaluation.md."""
