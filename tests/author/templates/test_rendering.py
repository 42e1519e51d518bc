"""`nlspec render`."""

import json

import pytest

from nlspec.lessons.study import Study
from nlspec.tool.author.templates.names import names_of
from nlspec.tool.core.fictions import published
from tests.helpers import edit, nlspec, save
from tests.lessons import SMALL, code, render

RENDERINGS = {
    "{{ procedures.copy.precision | fixed(4) }}": "0.6362",
    "{{ filler['8'].length | fixed(2) }}": "14.61",
    "{{ fiction.thresholds.token | exact(2) }} {{ fiction.thresholds.phrase | exact(1) }}": (
        "0.40 0.75"
    ),
    "{{ held_out.tokens | thousands }}": "3,305",
    "{{ procedures.copy.content | percent(1) }} {{ procedures.copy.content | percent }}": (
        "74.4% 74%"
    ),
    "{{ procedure_rankings.recall | titles }}": (
        "copy the input = learned selector > first phrase > generator procedure"
    ),
    "{{ lead(systems.A.entity, systems.B.entity) | fixed(4) }}": "0.0743",
    "{{ agreed(systems.D.overlap, baselines.overlap.baseline) | fixed(1) }}": "1.0",
    '{{ literal("12") }} {% call literal() %}2017, 0.5{% endcall %}': "12 2017, 0.5",
    "NL56, 21st, 2-gram, 7 and <b>&": "NL56, 21st, 2-gram, 7 and <b>&",
    '{% call claim("b-leads-tokens") %}B leads.{% endcall %}': "B leads.",
    "{% call claim(systems.A.entity > systems.B.entity) %}A leads.{% endcall %}": "A leads.",
    "{% set page = literal(12) %}{{ page + 1 }}": "13",
    "{% raw %}{{ x }}{% endraw %}": "{{ x }}",
}


def test_each_name_filter_and_mark_renders_on_a_line_of_its_own(tmp_path):
    done = render(tmp_path, "".join(f"{template}\n" for template in RENDERINGS))
    assert (done.returncode, done.lesson.splitlines()) == (0, [*RENDERINGS.values()]), done.text


def test_the_names_are_the_fiction_and_the_keys_of_the_tables_json():
    names = names_of(Study(published()))
    assert names.pop("fiction")["thresholds"]["phrase"] == 0.75
    assert names == json.loads(nlspec("tables", "--format=json").stdout)


def test_the_flags_choose_the_fiction(tmp_path):
    done = render(tmp_path, "{{ fiction.seed }} {{ held_out.notes }}", "--seed=7", *SMALL)
    assert done.lesson == "7 20"


def test_a_line_with_only_tags_leaves_no_blank_line(tmp_path):
    template = (
        '\n{{ claim("no-headroom") }}\n{# two\nlines #}\n'
        "  {% for x in 'ab' %}  \n  {{ x }}\n  {% endfor %}\n\nend {# here #}\n\n"
    )
    assert render(tmp_path, template, *SMALL).lesson == "\n  a\n  b\n\nend \n\n"


@pytest.mark.parametrize(
    "text",
    [
        *("0.5", "12", "_0.6362_", "63%", "1,100", "0,6362", ".75", "0.63x", "500'ü"),
        *("得分为0.6362分", "有500个", "٤٢", "{{ 0.6362 }}", "{{ '0.6362' | trim }}"),
        "{% call claim('no-headroom') %}12{% endcall %}",
        "{% if false %}12{% endif %}",
        "{% set score = 0.6362 %}{{ score }}",
        "٠٫٥",
    ],
)
def test_an_unmarked_number_fails_at_its_line(tmp_path, text):
    done = render(tmp_path, f"{{# a\ncomment -#}}\n\none\n{text}\n", *SMALL)
    assert (done.returncode, done.lesson) == (1, None)
    assert done.stdout.startswith("a.md.jinja:5: the number ") and "1 problem" in done.stdout


def test_every_false_claim_is_listed_at_its_line_and_nothing_is_written(tmp_path):
    template = """\
Words,
{{ claim("b-leads-tokens") }} and
{% call claim(systems.B.token > systems.A.token) %}B leads
on tokens.{% endcall %}
{{ lead(systems.B.token, systems.A.token) }}
{{ agreed(systems.A.token, systems.B.token) }}
"""
    save(tmp_path / "a.md", "old")
    done = render(tmp_path, template, "--set=thresholds.phrase=0.40")
    assert (done.returncode, done.lesson) == (1, "old")
    lines = done.stdout.splitlines()
    assert [line.split(":")[1] for line in lines[:-1]] == ["2", "3", "5", "6"]
    assert '"B alone is first on tokens." It gets 0.8378' in lines[0]
    assert 'false: "B leads on tokens."' in lines[1]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("{{ procedures.copy.precison | fixed(4) }}", "Did you mean 'precision'?"),
        ("{{ sytems.A.token }}", "Did you mean 'systems'?"),
        ("{{ filler[8].length }}", "there is no name 8. Did you mean '8'?"),
        ("{{ held_out.xyz | thousands }}", "nlspec tables --format json"),
        ("{{ fiction.kinds | map(attribute='nme') | list }}", "Did you mean 'name'?"),
        ("{{ claim(nope == 1) }}", "there is no name 'nope'"),
        ("{{ claim(nope) }}", "there is no name 'nope'"),
        ("{{ agreed(nope, nope) }}", "there is no name 'nope'"),
        ("{{ claim('sixfould') }}", "Did you mean sixfold?"),
        ("{{ claim(systems.A.token) }}", "takes a claim's name or a comparison"),
        ("{{ seed | fxed(4) }}", "No filter named 'fxed'"),
        ("{{ output }}", "needs brackets"),
        ("{% call code() %}", "endcall"),
        ("{{ seed / 0 }}", "division by zero"),
        ("# Head {#anchor}", "between {% raw %} and"),
        ("{% include 'absent.jinja' %}", "cannot read absent.jinja"),
    ],
)
def test_an_error_in_a_template_names_its_line(tmp_path, text, said):
    done = render(tmp_path, f"one\n{{{{ seed }}}}\n{text}", *SMALL)
    assert (done.returncode, done.lesson) == (2, None)
    assert done.stderr.startswith("nlspec: a.md.jinja:3: ") and said in done.stderr, done.stderr


def test_the_blocks_are_one_script_whose_output_is_shown_piece_by_piece(tmp_path):
    save(tmp_path / "beside.py", "WORD = 'ç'")
    first = "import os, beside\nSEED = {{ seed }}\nprint(beside.WORD, __name__)"
    second = "    os.system('echo child')\n    print(os.path.exists('beside.py'), SEED + 10)"
    template = f"{code(first)}{code(second)}{{{{ output() }}}}\n{{{{ output() }}}}\nend\n"
    save(tmp_path / "a.md.jinja", template)
    assert nlspec("render", tmp_path / "a.md.jinja", "--seed=5", *SMALL).returncode == 0
    assert (tmp_path / "a.md").read_text("utf-8") == (
        f"{first.replace('{{ seed }}', '5')}\n{second}\nç __main__\nchild\nTrue 15\nend\n"
    )


@pytest.mark.parametrize(
    ("failing", "said"),
    [
        ("f()", "ZeroDivisionError: division by zero (a.md.jinja, line 3)"),
        ("x = (", "SyntaxError: '(' was never closed (a.md.jinja, line 9)"),
        ("raise SystemExit(0)", "SystemExit: 0 (a.md.jinja, line 9)"),
        ("input()", "EOFError"),
        ("import os; os._exit(0)", "exited with status 0"),
        ("while True: pass", "(a.md.jinja, line 9)"),
        ("while True: print('x' * 9999)", "(a.md.jinja, line 9)"),
    ],
)
def test_failing_code_is_an_error_at_its_line_in_the_template(tmp_path, failing, said):
    loop = "{% for kind in fiction.kinds %}\nx = {{ kind.phrases | pprint }}\n{% endfor %}\n"
    template = code("def f():\n    1 / 0") + code(loop + failing)
    done = render(tmp_path, template, "--timeout=0.3", *SMALL)
    assert (done.returncode, done.lesson) == (2, None)
    assert done.stderr.startswith("nlspec: a.md.jinja:") and said in done.stderr, done.stderr


def test_an_included_file_is_checked_too(tmp_path):
    save(tmp_path / "shared.jinja", code("x = 12") + "Page 34.")
    done = render(tmp_path, '{% include "shared.jinja" %}', *SMALL)
    assert done.stdout.startswith("shared.jinja:4: the number 34") and "1 problem" in done.stdout


def test_an_edit_to_the_lesson_is_backed_up_and_our_own_output_is_not(tmp_path):
    render(tmp_path, "one", *SMALL)
    assert render(tmp_path, "two", *SMALL).lesson == "two"
    assert not list(tmp_path.glob("*.bak*"))
    edit(tmp_path / "a.md", ("two", "mine"))
    assert "kept as" in render(tmp_path, "three", *SMALL).stderr
    assert (tmp_path / "a.md.bak").read_text() == "mine"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1254"])
def test_a_lesson_is_saved_as_its_template_is(tmp_path, encoding):
    template = "Şu {{ held_out.notes }}\n" + code("print('ğ')") + "{{ output() }}\n"
    (tmp_path / "a.md.jinja").write_text(template, encoding, newline="\r\n")
    flags = *SMALL, "--encoding=cp1254"
    assert nlspec("render", "a.md.jinja", *flags, cwd=tmp_path).returncode == 0
    assert (tmp_path / "a.md").read_bytes() == "Şu 20\r\nprint('ğ')\r\nğ\r\n".encode(encoding)
    assert nlspec("proofread", "a.md", *flags, cwd=tmp_path).returncode == 0


def test_a_lesson_is_not_taken_for_a_template(tmp_path):
    done = nlspec("render", save(tmp_path / "a.md", "mine"))
    assert (done.returncode, "a.md.jinja" in done.stderr) == (2, True)
