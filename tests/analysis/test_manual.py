"""The manual's links lead somewhere, and results/ holds the figures that it shows and no others."""

import re

from conftest import ROOT
from manual_tables.documents import TABLE, files_named
from sumscan_report.manifest import requests
from sumscan_report.results import load

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading_in_it():
    for page in PAGES:
        for name, anchor in re.findall(r"]\(([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors_in(target), (page.name, name, anchor)


def test_the_readme_lists_every_page():
    assert set(re.findall(r"]\(docs/([\w-]+\.md)", PAGES[0].read_text())) == {page.name for page in PAGES[1:]}


def test_the_figures_that_are_listed_kept_and_shown_are_the_same():
    links = {
        (page.parent / link).resolve() for page in PAGES for link in re.findall(r"!\[.*?]\((.+?)\)", page.read_text())
    }
    results = (ROOT / "results").resolve()
    shown = {path for path in links if results in path.parents}
    listed = {request.arguments.out for request in requests(results / "figures.toml")}
    assert set(results.glob("*/figures/*")) == listed == shown != set()


def test_a_table_names_only_versions_of_cub_that_its_files_are_from():
    for page in PAGES:
        for _, _, _, files, lines, _ in TABLE.findall(page.read_text()):
            if named := set(re.findall(r"CUB (\d[\d.]*\d)", lines)):
                assert named == {load(path).context["cub"] for path in files_named(page, files)}, (page.name, files)


def test_results_stay_under_25_megabytes():
    assert sum(path.stat().st_size for path in ROOT.glob("results/**/*.*")) < 25e6


def test_the_manual_stays_short():
    words = sum(len(TABLE.sub("", page.read_text()).split()) for page in PAGES[1:])
    assert (len(PAGES[1:]) <= 18, words <= 26_000) == (True, True), words
