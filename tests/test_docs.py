import re
import subprocess
import sys

import pytest

from tests.support.paths import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def test_the_python_example_runs():
    example, _ = re.findall(r"```python\n(.*?)```", (ROOT / "docs/from-python.md").read_text("utf-8"), re.DOTALL)
    assert re.fullmatch(r"Seat [0-3] won\n", subprocess.check_output([sys.executable, "-c", example], text=True))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text("utf-8"))
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_compose_passes_on_the_whole_of_env():
    assert re.search(r"env_file:\s+- path: \.env\n", (ROOT / "compose.yaml").read_text("utf-8"))
