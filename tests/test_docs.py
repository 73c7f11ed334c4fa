import re

import pytest


def find_code_blocks(path, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", path.read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize(
    "page", ["README.md", "docs/pipeline.md", "docs/tweets.md", "docs/numerals.md"]
)
def test_python_examples_print_the_documented_output(root, page, capsys, monkeypatch):
    monkeypatch.chdir(root)
    exec(find_code_blocks(root / page, "python"), {})
    assert capsys.readouterr().out == find_code_blocks(root / page, "text") != ""


def test_links_lead_to_existing_files_and_headings(root):
    link_count = 0
    for page in [*root.glob("*.md"), *root.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
            target, link_count = page.parent / path if path else page, link_count + 1
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, f"{page.name}: {path}#{anchor}"
    assert link_count > 20


def test_ci_runs_the_readmes_test_command(root):
    (command,) = re.findall(
        r"^.*bin/pytest.*$", (root / "README.md").read_text("utf-8"), re.MULTILINE
    )
    assert command in (root / ".ci/run").read_text("utf-8")
