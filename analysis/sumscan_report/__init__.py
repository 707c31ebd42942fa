"""Figures, tables, comparisons and citations from sumscan result files."""

__version__ = "0.1.0"
