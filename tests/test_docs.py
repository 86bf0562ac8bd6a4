"""The examples in the manual run and print what it shows, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from command_line import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
# A code block, and the text block that shows its output if one follows directly.
EXAMPLE = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.S | re.M)


def run_commands(block):
    """Run a block's baseout commands, and print what they would."""
    for line in re.findall(r"^baseout (.*)", block.replace("\\\n", " "), re.M):
        command, _, saved = line.partition(" > ")
        result = run(*shlex.split(command, comments=True))
        assert result.status == 0, f"{line}\n{result.err}"
        if saved:
            Path(shlex.split(saved)[0]).write_text(result.out, "utf-8")
        else:
            print(result.out, end="")


@each_page
def test_the_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block, shown in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(block, page.name, "exec"), names)
        elif language == "sh":
            run_commands(block)
        printed = capsys.readouterr().out
        for excerpt in re.split(r"^\.\.\.\n", shown, flags=re.M):
            assert f"\n{excerpt}" in f"\n{printed}" or not excerpt, printed


@each_page
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], heading


def test_the_pages_that_the_code_names_exist():
    sources = [
        path for path in ROOT.glob("[a-z]*/**/*.py") if not path.is_relative_to(ROOT / "build")
    ]
    named = {
        page for path in sources for page in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))
    }
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
