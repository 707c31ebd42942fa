"""Fills the tables of sumscan's own manual from results/. It is in no wheel."""
