"""A known failure excuses only itself: each call is held to its recorded outcome."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from nlspec.tool.check.outcomes import rounded
from nlspec.tool.check.suite import spec_version
from tests.helpers import check, edit, edited, run, save
from tests.sources import HASH_ORDER

pytestmark = pytest.mark.xdist_group("known outcomes")

WORD_CHARACTERS = """\
import re
def tokenize(text):
    pass
    return re.findall(r"\\w+", text.lower())
"""
TWINS = "NL59.white-space/near-twins"
ONLY = f"--only=NL59.punctuation-stays/inside,{TWINS},NL59.white-space/many-items"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    save(folder / "mine.py", WORD_CHARACTERS)
    check(folder, "mine.py", ONLY, "--write-known=known.txt")
    return folder


@pytest.fixture
def folder(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path, dirs_exist_ok=True)


def known(folder, *flags):
    done = check(folder, "mine.py", ONLY, "--known=known.txt", *flags)
    done.departures = " ".join(done.report["known"]["departures"])
    return done


def test_the_entries_have_counts_and_the_generated_checks_run(folder):
    assert re.search(
        rf"\nfails {TWINS}  \d+ wrong of \d+ calls\n", (folder / "known.txt").read_text()
    )
    done = known(folder, "--junit-xml=junit.xml")
    assert (done.returncode, sorted(done.report["checks"].values())) == (
        0,
        ["fail", "fail", "pass"],
    )
    assert "Look first" not in done.stdout and done.report["findings"]
    assert ElementTree.parse(folder / "junit.xml").find(".//failure") is None


WORSE = {
    "an error": ('if "-" in text: 1 / 0', r"New: \d+ errors", "-"),
    "a refusal": ('if "-" in text: raise ValueError', r"New: \d+ refused", "-"),
    "a crash": ('if "-" in text: __import__("os")._exit(1)', "it crashed", "-"),
    "a wrong answer": ('text = text.replace("liquid", "fluid")', r"New: \d+ wrong", "liquid"),
}


@pytest.mark.parametrize("name", WORSE)
def test_anything_worse_fails_and_the_finding_shows_a_new_call(folder, name):
    line, departure, trigger = WORSE[name]
    edit(folder / "mine.py", ("pass", line))
    done = known(folder, "--junit-xml=junit.xml")
    assert done.returncode == 1 and re.search(
        f"is worse than recorded.*{departure}", done.departures
    )
    calls = re.findall(r"^  (?:call|also) +(.*)", done.stdout, re.MULTILINE)
    assert calls and all(trigger in call for call in calls), done.stdout
    assert re.search(r"  repeat .* --known=known.txt\n", done.stdout)
    assert (
        ElementTree.parse(folder / "junit.xml").find(f".//*[@name='{TWINS}']/failure") is not None
    )


@pytest.mark.parametrize(
    ("line", "departure"),
    [
        ('if "&" in text: raise NotImplementedError', "New: .* missing"),
        ('text = text.replace("&", " and ")', "the same calls wrong as recorded, but with other"),
        ('if "&" in text: return __import__("nlref").tokenize(text)', "better than recorded"),
        ('return __import__("nlref").tokenize(text)', f"{TWINS} now passes"),
        ("text = text[:900]", "many-items fails, and is not listed"),
    ],
)
def test_any_other_change_fails_too(folder, line, departure):
    edit(folder / "mine.py", ("pass", line))
    done = known(folder)
    assert done.returncode == 1 and re.search(departure, done.departures), done.text


@pytest.mark.parametrize(
    ("old", "new", "departure"),
    [
        (f"{TWINS}  \\d+ wrong", f"{TWINS}  1 wrong", "which its entry does not say"),
        (":eN", ":AA", "are damaged"),
    ],
)
def test_a_file_whose_parts_disagree_asks_to_be_written_again(folder, old, new, departure):
    whole = (folder / "known.txt").read_text()
    save(folder / "known.txt", re.sub(old, new, whole))
    assert departure in known(folder).departures
    check(folder, "mine.py", ONLY, "--write-known=known.txt")
    assert (folder / "known.txt").read_text() == whole


@pytest.mark.parametrize("flag", ["--seed=3", "--deep", "--tolerance=1e-6", "an older spec"])
def test_on_other_input_the_generated_checks_are_left_out_and_counted(folder, flag):
    if not flag.startswith("--"):
        edit(folder / "known.txt", (f"spec {spec_version()}", "spec 1"))
    done = known(folder, *[flag] * flag.startswith("--"))
    left_out = list(done.report["checks"].values()).count("not-run")
    assert (done.returncode, done.report["checks"][TWINS] == "not-run") == (0, flag != "--seed=3")
    assert left_out == 0 or f"no outcomes for their input: {left_out}." in done.stdout


def test_a_new_failure_is_not_reduced_to_a_known_one(tmp_path):
    """Merging words, as a reduction does, would repeat one, and repeats are known to be lost."""
    source = """
        import nlref
        def overlap(candidate, reference, n):
            once = (dict.fromkeys(nlref.tokenize(text)) for text in (candidate, reference))
            return nlref.overlap(*(" ".join(list(words)[:None]) for words in once), n)
    """
    only = "--only=NL60.smaller-count/many-different"
    save(tmp_path / "mine.py", source)
    check(tmp_path, "mine.py", only, "--write-known=known.txt")
    edit(tmp_path / "mine.py", ("None", "40"))
    new, *_ = check(tmp_path, "mine.py", only, "--known=known.txt").report["findings"]
    assert len(set(new["params"]["candidate"].split())) > 40


def test_a_generated_check_that_was_not_run_for_the_file_is_left_out(folder):
    other = "NL59.white-space/special-spellings"
    done = known(folder, f"--only={other}")
    assert (done.returncode, done.report["checks"][other]) == (0, "not-run")


@pytest.mark.parametrize("flags", [[], pytest.param(["-n2"], marks=pytest.mark.slow)], ids=str)
def test_pytest_writes_the_same_file_and_fails_only_on_what_is_new(recorded, repo, flags):
    repo.save("mine.py", WORD_CHARACTERS)
    arguments = f"mine, only={ONLY.removeprefix('--only=')!r}, known='known.txt'"
    repo.spec(arguments, "--nlspec-write-known", *flags)
    assert (repo.path / "known.txt").read_text() == (recorded / "known.txt").read_text()
    assert sorted(repo.pytest().outcomes.values()) == ["passed", "xfailed", "xfailed"]
    repo.save("mine.py", edited(WORD_CHARACTERS, ("pass", 'if "-" in text or "\'" in text: 1 / 0')))
    done = repo.pytest()
    assert (done.returncode, len(done.messages)) == (1, 2)
    assert "ZeroDivisionError" in done.text and "New: 1 error" in done.text
    repo.save("mine.py", "from nlref import tokenize")
    assert f"{TWINS} now passes" in repo.pytest().messages[TWINS]


@pytest.mark.slow
@pytest.mark.parametrize("target", ["mine", "'mine.py'", "types.SimpleNamespace(**vars(mine))"])
def test_a_failure_that_follows_the_hash_seed_is_not_counted_and_so_cannot_flake(repo, target):
    repo.save("mine.py", HASH_ORDER)
    only = "NL68.most-tokens/every-small-input,NL68.most-tokens/asked-again,NL68.tie,NL68.fallback"
    repo.write_spec(f"{target}, only={only!r}, known='known.txt'", "import mine, types")
    run("python", "-m", "pytest", "--nlspec-write-known", cwd=repo.path, PYTHONHASHSEED="7")
    text = (repo.path / "known.txt").read_text()
    assert "  varies from run to run" in text and "outcomes" not in text
    assert run("python", "-m", "pytest", cwd=repo.path, PYTHONHASHSEED="8").returncode == 0
    edit(repo.path / "mine.py", ("else fallback", "else 'none'"))
    assert "NL68.fallback" in " ".join(repo.pytest().messages)


@pytest.mark.parametrize("number", [0, 1, 0.5, 1 / 128, 1 / 3, 5e-7, 6.61])
def test_the_last_digits_of_a_wrong_answer_are_not_recorded(number):
    assert rounded([number - 1e-15], 1e-9) == rounded([number + 1e-15], 1e-9)
    assert rounded([number], 1e-9) != rounded([number + 1e-5], 1e-9)
