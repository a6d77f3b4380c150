import gzip
import json
import logging
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from stub_rules import Keep, procedure

from phrasemill.cli import shorten
from phrasemill.errors import PhrasemillError
from phrasemill.shortener import work

EXAMPLES = Path(__file__).parents[2] / "examples"
FULL = "Open the rear access panel.\nClose the rear access panel.\n"
SHORT = "Open the rear access panel.\nClose the panel.\n"


@pytest.fixture
def run(tmp_path, monkeypatch, caplog):
    """The command in this process, in a scratch folder, with rules that keep only the head."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shorten, "_load", lambda model: Keep())
    caplog.set_level(logging.WARNING)
    Path(".git").mkdir()

    def invoke(*arguments, status=0, **options):
        result = CliRunner().invoke(shorten.command, arguments, catch_exceptions=False, **options)
        assert result.exit_code == status, result.output + caplog.text
        return result.stdout

    return invoke


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize("listed", [("--parts", EXAMPLES / "parts.txt"), ()])
def test_the_example_with_the_bundled_model(cli, listed):
    source = (EXAMPLES / "procedure.md").read_text()
    done = cli("shorten", EXAMPLES / "procedure.md", *listed)
    result = done.stdout
    assert not done.stderr
    for line in source.splitlines():
        assert not line.startswith(("#", ">")) or line in result
    assert "`reset cabin air filter housing`" in result
    assert re.search(r'\[[a-z ]*panel\]\(trim.md "lower glove box trim panel"\)', result)
    assert re.search(r"\*\*[a-z ]*panel\*\*", result)
    assert len(re.findall("(left|right) housing clamp bolt", result)) == 4
    assert not re.search(r"\b[Aa] [aeiou]|\b[Aa]n [^aeiou]", result)
    for name in ("lower glove box trim panel", "electric blend door actuator"):
        assert 0 < result.count(name) < source.count(name)
    assert cli("shorten", "-", *listed, stdin=result).stdout == result


def test_examples_of_each_format_settle_and_pass_the_check(run):
    shutil.copytree(EXAMPLES / "shortening", "manual")
    run("manual", "-o", "out")
    for path in Path("out").iterdir():
        assert path.read_bytes() != (Path("manual") / path.name).read_bytes()
    settings = ("--settings", "manual/phrasemill.toml")
    assert run("out", "--diff", *settings) == run("out", "--check", *settings) == ""


@pytest.mark.parametrize("runner", [(), ("--runner", "direct")])
def test_a_broken_file_stops_no_other(run, caplog, runner):
    broken = {
        "docs/a.dita": b"<task>\n<cmd></task>",
        "docs/b.md.gz": b"not gzip",
        "docs/c.txt": b"caf\xe9",
        "docs/d.jsonl": b'{"sections": []}\n{"sections": 1}\n',
        "docs/pom.xml": b"<project/>",
        "docs/parts.txt": b"rear access panel\nhand brake lever\n",
    }
    for name, content in broken.items():
        write(name, content)
    write("docs/z/good.MD", FULL)
    run("docs", "missing.md", "--in-place", "--parts", "docs/parts.txt", *runner, status=1)
    assert Path("docs/z/good.MD").read_text() == SHORT
    assert all(Path(name).read_bytes() == content for name, content in broken.items())
    assert len(list(Path("docs").iterdir())) == len(broken) + 1
    for place in (
        "a.dita:2:",
        "b.md.gz:",
        "c.txt:1:",
        "d.jsonl:2:",
        "pom.xml: skipped",
        "missing.md:",
    ):
        assert place in caplog.text
    assert 'unmatched in the parts list (1): "hand brake lever"' in caplog.text


def test_a_folder_is_mirrored_and_its_output_is_not_read_again(run):
    write("docs/a/one.md", FULL)
    write("docs/a/two.txt.gz", gzip.compress(FULL.encode()))
    for _ in range(2):
        run("docs", "-o", "docs/out")
    assert sorted(path.name for path in Path("docs/out").rglob("*")) == [
        "a",
        "one.md",
        "two.txt.gz",
    ]
    assert gzip.decompress(Path("docs/out/a/two.txt.gz").read_bytes()).decode() == SHORT


@pytest.mark.parametrize(
    "arguments",
    [("a.md", "-o", "a.md"), (".", "-o", "."), ("a.md", "--parts", "p.txt", "-o", "p.txt")],
)
def test_output_never_replaces_an_input(run, arguments):
    write("a.md", FULL)
    write("p.txt", "rear access panel")
    with pytest.raises(PhrasemillError, match="also an input"):
        run(*arguments)
    assert Path("a.md").read_text() == FULL


@pytest.mark.parametrize(
    ("encoding", "opening"),
    [
        ("utf-8", "\ufeff"),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff<?xml version='1.0' encoding='UTF-16'?>"),
        ("latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?>"),
    ],
)
def test_xml_keeps_its_encoding(run, encoding, opening):
    page = opening + "<task>\r\n<title>Café</title><cmd>{}</cmd></task>"
    write("a.dita", page.format(FULL).encode(encoding))
    run("a.dita", "--in-place")
    assert Path("a.dita").read_bytes() == page.format(SHORT).encode(encoding)


def test_diff_names_the_rule_and_writes_nothing(run):
    write("a.md", FULL)
    assert run("a.md", "--diff").splitlines() == [
        "--- a.md",
        "+++ a.md",
        '@@ -2,1 +2,1 @@ "rear access panel" -> "panel" (rule 1)',
        "-Close the rear access panel.",
        "+Close the panel.",
        "rule 1: Keep the last words.",
    ]
    assert Path("a.md").read_text() == FULL


def test_check_reports_by_file_and_line(run):
    write("a.md", SHORT + "Open the side panel.\n")
    assert run("a.md", "--check", status=3) == (
        'a.md:2: ambiguous: "panel" could be "rear access panel" or "side panel"\n'
    )


def test_a_document_that_is_all_protected_gets_a_hint(run, caplog):
    write("a.dita", f"<task><steps id='a'><cmd>{FULL}</cmd></steps></task>")
    assert FULL in run("a.dita")
    assert "--shorten-ids" in caplog.text
    assert SHORT in run("a.dita", "--shorten-ids")


def test_settings_file(run):
    write("docs/a.md", FULL)
    write("phrasemill.toml", "[shorten]\nreset = 'step'\npin = ['rear access panel']\n")
    assert run("docs/a.md") == FULL
    write("docs/phrasemill.toml", "[shorten]\nparts = 'list.csv'\ncolumn = 'Item'\n")
    write("docs/list.csv", "No,Item\n1,Rear access panel\n2,Drain plug\n")
    assert run("docs/a.md", "--unmatched", "missing.txt") == SHORT
    assert Path("missing.txt").read_text() == "Drain plug\n"
    write("docs/phrasemill.toml", "[shorten]\npins = []\n")
    with pytest.raises(PhrasemillError, match=r"unknown setting 'pins'\. Use pin"):
        run("docs/a.md")


def test_many_batches_keep_their_order(run, monkeypatch):
    monkeypatch.setattr(work, "BATCH_SIZE", 2000)
    steps = "Open the [rear access panel].", "Close the [rear access panel]."
    lines = "".join(json.dumps(procedure(*steps, id=n)) + "\n" for n in range(60))
    results = [json.loads(line) for line in run("-", input=lines).splitlines()]
    assert [result["id"] for result in results] == list(range(60))
    assert {r["sections"][0]["steps"][1]["shortened"] for r in results} == {"Close the panel."}


def test_an_empty_document_is_mirrored_too(run):
    Path("stubs").mkdir()
    Path("stubs/empty.md").touch()
    run("stubs", "-o", "mirror")
    assert Path("mirror/empty.md").read_bytes() == b""


def test_a_misspelt_pin_is_pointed_out(run, caplog):
    write("a.md", FULL)
    assert run("a.md", "--pin", "Rear Access Panel") == FULL
    assert not caplog.text
    assert run("a.md", "--pin", "rear acess panel") == SHORT
    assert 'pinned "rear acess panel". Is it "rear access panel"?' in caplog.text
