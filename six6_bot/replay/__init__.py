"""Backtests: reads a project's history, and drives the real run over it on a simulated clock."""
