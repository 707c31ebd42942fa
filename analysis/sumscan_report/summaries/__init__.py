"""The short tables that the docs quote. Each takes result files, and one word that says what to look at."""

from .accuracy import agreement, costs, costs_by_size, scan_quality, ulps
from .method import error_rates, provenance, twins
from .speed import cccl, cccl_headline, headline, ladder, losses, misalignment, ratios, scans

SUMMARIES = {
    summary.__name__: summary
    for group in (
        (headline, ratios, losses, scans, misalignment, ladder, cccl, cccl_headline),
        (costs, costs_by_size, ulps, scan_quality, agreement),
        (twins, error_rates, provenance),
    )
    for summary in group
}
