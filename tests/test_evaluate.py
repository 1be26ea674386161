import asyncio
import inspect

import pytest

import judge
import loopback
from judge.blocking import blocking
from judge.settings import Settings
from tests.samples import CLEAN, prose, report, write


def test_a_folders_old_verdicts_pass_no_gate_while_the_key_is_refused(provider, cli, no_backoff):
    def refuse_the_key(call):
        raise loopback.Refusal(401, "authentication_error", "Incorrect API key provided")

    provider.answer = lambda call: CLEAN
    unit = '<trans-unit id="1"><source>Save <g id="1">all</g></source><target>{}</target></trans-unit>'
    xliff = f'<xliff version="1.2"><file source-language="en" target-language="de"><body>{unit}</body></file></xliff>'
    command = ["run", "app.xlf", "--judge", "rules+gpt-4o", "--out", "run", "--fail-on", "major", "--no-report"]
    write("app.xlf", xliff.format('<g id="1">Alles</g> speichern'))
    assert cli(*command).status == 0

    write("app.xlf", xliff.format("Alles speichern"))
    provider.answer = refuse_the_key
    assert cli(*command, "--cache", "empty").status == 3
    assert judge.Run.open("run").unjudged == 1
    assert judge.Run.open("run/earlier/1").complete


def test_evaluate_works_inside_a_running_loop(provider):
    async def notebook():
        return judge.evaluate([report()], "gpt-4o"), await judge.evaluate_async([report()], "gpt-4o")

    one, other = asyncio.run(notebook())
    assert one.complete and one.scores.equals(other.scores)


def test_several_processes_give_the_same_run(monkeypatch):
    monkeypatch.setattr("judge.parallel.LEAST_CHARACTERS", 0)
    monkeypatch.setattr("judge.parallel.CHUNK_CHARACTERS", 0)
    documents = [
        prose(f"It has {n} pumps.", "Es hat 77 Räder.", terms={"pump": "Pumpe"}, doc=str(n)) for n in (30, 10, 20)
    ]
    assert judge.evaluate(documents, workers=2).errors.equals(judge.evaluate(documents).errors)


def test_a_blocking_call_never_takes_the_repr_of_its_result():
    taken = []

    class Large:
        def __repr__(self):
            taken.append(self)
            return "large"

    async def work():
        return Large()

    assert isinstance(blocking(work)(), Large) and not taken


def test_every_setting_is_a_keyword_of_evaluate():
    set_by_a_method = {"cuts", "method_context", "delivery", "as_wmt25", "given"}
    assert set(Settings.names()) - set_by_a_method <= set(inspect.signature(judge.evaluate).parameters)


@pytest.mark.parametrize("name", [name for name in judge.__all__ if name[0].islower()])
def test_every_public_function_has_typed_keywords_and_a_docstring(name):
    function = getattr(judge, name)
    assert function.__doc__
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert parameter.annotation is not parameter.empty


def variant(language, **names):
    return prose("It has 12 rooms.", "Tem 12 quartos.", target_lang=language, **names)


@pytest.mark.parametrize(
    ("documents", "directions"),
    [
        ([variant("pt-BR"), variant("pt-PT")], ["en_pt-BR", "en_pt-PT"]),
        ([variant("pt"), variant("pt-BR")], ["en_pt", "en_pt-BR"]),
        ([variant("zh-Hans", doc="a"), variant("zh-Hant", doc="b")], ["en_zh-Hans", "en_zh-Hant"]),
        ([variant("pt-BR"), variant("pt-PT"), variant("de-DE")], ["en_pt-BR", "en_pt-PT", "ende"]),
        ([variant("pt", system="a"), variant("pt-BR", system="b")], ["enpt", "enpt"]),
    ],
)
def test_variants_get_their_own_direction_only_where_a_run_has_several(documents, directions):
    judge.evaluate(documents, out="run", report=False)
    assert judge.Run.open("run").scores["direction"].tolist() == directions


def test_runs_of_two_variants_stay_apart_when_joined():
    runs = [judge.evaluate([variant(language)]) for language in ("pt-BR", "pt-PT")]
    assert judge.open_runs(runs).scores["direction"].tolist() == ["en_pt-BR", "en_pt-PT"]
