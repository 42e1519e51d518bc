"""`nlspec render`."""

import json

import pytest

from nlspec.lessons.study import Study
from nlspec.tool.author.templates.names import names_of
from nlspec.tool.core.fictions import published
from tests.helpers import edit, nlspec, save
from tests.lessons import SMALL, code, render

EVERY_FEATURE = """
{{ claim("no-headroom") }}
{# A line with only tags
leaves no blank line. #}
  {% for x in 'ab' %}\x20
  {{ x }} {# but this one stays #}
  {% endfor %}

{{ procedures.copy.precision | fixed(4) }} {{ filler['8'].length | fixed(2) }}
{{ fiction.thresholds.token | exact(2) }} {{ fiction.thresholds.phrase | exact(1) }}
{{ held_out.tokens | thousands }} {{ procedures.copy.content | percent(1) }}
{{ procedure_rankings.recall | titles }}
{{ lead(systems.A.entity, systems.B.entity) | fixed(4) }}
{{ agreed(systems.D.overlap, baselines.overlap.baseline) }}
{% set page = literal(12) %}{{ page + 1 }} {% call literal() %}2017, 0.5{% endcall %}
NL56, 21st, 2-gram, 7, <b>& and {% raw %}{{ x }}{% endraw %}
{% call claim(systems.A.entity > systems.B.entity) %}A leads.{% endcall %}
"""
EVERY_PROBLEM = """\
{# a
comment -#}

0.5 12 _0.6362_ 63% 1,100 0,6362 .75 0.63x 500'ü 得分为0.6362分 有500个 ٤٢ ٠٫٥
{{ 0.61 }} {{ '0.62' | trim }} {% set score = 0.63 %} {% if false %}64{% endif %}
{{ claim("b-leads-tokens") }}
{% call claim(systems.B.token > systems.A.token) %}B leads
on 13 tokens.{% endcall %}
{{ lead(systems.B.token, systems.A.token) }}
{{ agreed(systems.A.token, systems.B.token) }}
{% include "shared.jinja" %}
"""
ERRORS = [
    *("{{ procedures.copy.precison | fixed(4) }}", "{{ sytems.A.token }}", "{{ filler[8] }}"),
    *("{{ held_out.xyz | thousands }}", "{{ fiction.kinds | map(attribute='nme') | list }}"),
    *("{{ claim(nope == 1) }}", "{{ claim(nope) }}", "{{ agreed(nope, nope) }}"),
    *("{{ claim('sixfould') }}", "{{ claim(seed) }}", "{{ seed | fxed(4) }}", "{{ output }}"),
    *("{% call code() %}", "{{ seed / 0 }}", "# Head {#anchor}", "{% include 'absent.jinja' %}"),
]


def test_every_name_filter_and_mark(tmp_path, file_regression):
    file_regression.check(render(tmp_path, EVERY_FEATURE).lesson, "utf-8")


def test_the_names_are_the_fiction_and_the_keys_of_the_tables_json():
    names = names_of(Study(published()))
    assert names.pop("fiction")["thresholds"]["phrase"] == 0.75
    assert names == json.loads(nlspec("tables", "--format=json").stdout)


def test_every_unmarked_number_and_false_claim_is_listed(tmp_path, file_regression):
    save(tmp_path / "a.md", "old")
    save(tmp_path / "shared.jinja", code("x = 12") + "Page 34.")
    done = render(tmp_path, EVERY_PROBLEM, "--set=thresholds.phrase=0.40")
    assert (done.returncode, done.lesson) == (1, "old")
    file_regression.check(done.stdout, "utf-8")


def test_an_error_in_a_template_names_its_line(tmp_path, file_regression):
    runs = [render(tmp_path, f"one\n{{{{ seed }}}}\n{text}", *SMALL) for text in ERRORS]
    assert {(done.returncode, done.lesson) for done in runs} == {(2, None)}
    file_regression.check("".join(done.stderr for done in runs), "utf-8")


def test_the_blocks_are_one_script_whose_output_is_shown_piece_by_piece(tmp_path):
    save(tmp_path / "beside.py", "WORD = 'ç'")
    first = "import os, beside\nSEED = {{ seed }}\nprint(beside.WORD, __name__)"
    second = "    os.system('echo child')\n    print(os.path.exists('beside.py'), SEED + 10)"
    template = f"{code(first)}{code(second)}{{{{ output() }}}}\n{{{{ output() }}}}\nend\n"
    path = save(tmp_path / "a.md.jinja", template)
    assert nlspec("render", path, "--seed=5", *SMALL).returncode == 0
    assert (tmp_path / "a.md").read_text("utf-8") == (
        f"{first.replace('{{ seed }}', '5')}\n{second}\nç __main__\nchild\nTrue 15\nend\n"
    )


@pytest.mark.parametrize(
    ("failing", "said"),
    [
        ("f()", "ZeroDivisionError: division by zero (a.md.jinja, line 3)"),
        ("x = (", "SyntaxError: '(' was never closed (a.md.jinja, line 9)"),
        ("raise SystemExit(0)", "SystemExit: 0 (a.md.jinja, line 9)"),
        ("import os; os._exit(0)", "exited with status 0"),
        ("while True: print('x' * 9999)", "(a.md.jinja, line 9)"),
    ],
)
def test_failing_code_is_an_error_at_its_line_in_the_template(tmp_path, failing, said):
    loop = "{% for kind in fiction.kinds %}\nx = {{ kind.phrases | pprint }}\n{% endfor %}\n"
    done = render(tmp_path, code("def f():\n    1 / 0") + code(loop + failing), *SMALL)
    assert (done.returncode, done.lesson, said in done.stderr) == (2, None, True), done.stderr


def test_an_edit_to_the_lesson_is_backed_up_and_our_own_output_is_not(tmp_path):
    render(tmp_path, "one", *SMALL)
    assert render(tmp_path, "two", *SMALL).lesson == "two"
    edit(tmp_path / "a.md", ("two", "mine"))
    render(tmp_path, "three", *SMALL)
    assert [path.read_text() for path in tmp_path.glob("*.bak*")] == ["mine"]
    assert nlspec("render", tmp_path / "a.md").returncode == 2


@pytest.mark.parametrize("encoding", ["utf-16", "cp1254"])
def test_a_lesson_is_saved_as_its_template_is(tmp_path, encoding):
    template = "Şu {{ held_out.notes }}\n" + code("print('ğ')") + "{{ output() }}\n"
    (tmp_path / "a.md.jinja").write_text(template, encoding, newline="\r\n")
    flags = *SMALL, "--encoding=cp1254"
    assert nlspec("render", "a.md.jinja", *flags, cwd=tmp_path).returncode == 0
    assert (tmp_path / "a.md").read_bytes() == "Şu 20\r\nprint('ğ')\r\nğ\r\n".encode(encoding)
    assert nlspec("proofread", "a.md", *flags, cwd=tmp_path).returncode == 0
