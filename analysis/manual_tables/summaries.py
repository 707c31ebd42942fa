"""The short tables that the docs quote. Each takes result files, and one word that says what to look at."""

from .accuracy import agreement, costs, costs_by_size, scan_quality, ulps
from .method import error_rates, provenance, twins
from .relative import relative
from .shapes import by_layout, layout_headline, layout_ratios, layout_shares
from .speed import cccl, cccl_headline, headline, ladder, losses, misalignment, ratios, ratios_by_type, scans

OF_LAYOUTS = (by_layout, layout_headline, layout_shares, layout_ratios, relative)  # the others get only the flat rows
SUMMARIES = {
    summary.__name__: summary
    for group in (
        (headline, ratios, ratios_by_type, losses, scans, misalignment, ladder, cccl, cccl_headline),
        (costs, costs_by_size, ulps, scan_quality, agreement),
        OF_LAYOUTS,
        (twins, error_rates, provenance),
    )
    for summary in group
}
