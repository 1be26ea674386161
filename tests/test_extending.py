"""A provider, a method and a judge are added from outside the package, by its public names alone."""

import json

import pytest

import judge
from tests.samples import error, errors_of, prose, reply, report, segmented, write

HOUSE = prose("The house is red.", "Das Haus ist blau.")


class Flaky:
    """Fails once, and then marks "blau"."""

    def __init__(self, calls):
        self.calls = calls

    async def send(self, call):
        self.calls.append(call)
        if len(self.calls) == 1:
            return judge.Rejection(judge.RejectionKind.TRANSIENT, "Busy.", status=503, retry_after=0)
        return judge.Answer(json.dumps(reply(error("blau"))), judge.Usage(prompt=1000, completion=100))

    async def close(self):
        pass


@pytest.fixture
def calls():
    calls = []
    service = judge.Service(connect=lambda model: Flaky(calls), price=lambda model: judge.Price(input=1, output=10))
    judge.register_provider("flaky", service)
    return calls


def test_a_new_provider_is_retried_and_priced(calls):
    run = judge.evaluate([HOUSE], "flaky:one")
    assert run.scores["mqm"].tolist() == [5]
    assert run.cost == pytest.approx(0.002)


def test_a_new_providers_replies_are_cached(calls):
    judge.evaluate([HOUSE], "flaky:one")
    assert judge.evaluate([HOUSE], "flaky:one").accounts["flaky:one"].calls == 0


def test_judge_toml_can_name_a_new_provider(calls):
    write("judge.toml", '[judges.mine]\nprovider = "flaky"\nmodel = "one"\n')
    assert judge.evaluate([HOUSE], "mine").signature.startswith("judge:flaky:one|")


def test_a_provider_that_raises_fails_its_windows_and_loses_no_other_judges_work():
    class Broken(Flaky):
        async def send(self, call):
            raise RuntimeError("no route")

    judge.register_provider("broken", judge.Service(connect=Broken))
    run = judge.evaluate([HOUSE], ["broken:one", "rules"])
    assert run.scores["judged"].tolist() == [0, 1]
    assert "no route" in run.accounts["broken:one"].stopped


def test_a_bundled_provider_cannot_be_replaced():
    with pytest.raises(judge.InputError, match="taken"):
        judge.register_provider("openai", judge.Service(connect=Flaky))


class OneWord:
    name = "one-word"
    typology = judge.Typology({"lore": ("colour",)})
    template = "Name a wrong colour in <target_segment>{{ target_segment }}</target_segment>"
    schema = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}  # noqa: RUF012

    def parse(self, text):
        if " " in text:
            raise judge.InvalidReply("more than one word")
        return judge.Reply([judge.MqmError(span=text, type="colour", severity="minor")])


def test_a_new_method_asks_its_prompt_and_its_errors_are_placed(provider):
    provider.answer = lambda call: "blau" if call.tries else "Let me see."
    (found,) = errors_of(judge.evaluate([HOUSE], "gpt-4o", method=OneWord()))
    assert provider.calls[0].prompt == "Name a wrong colour in <target_segment>Das Haus ist blau.</target_segment>"
    assert found == judge.MqmError(span="blau", start=13, end=17, category="lore", type="colour", severity="minor")


def test_a_methods_typology_reaches_the_schema_and_outlives_the_run(provider):
    games = judge.MqmMethod(name="games", template=OneWord.template, typology=OneWord.typology)
    provider.answer = lambda call: reply(error("blau", type="Colour", category="Lore"))
    judge.evaluate([HOUSE], "gpt-4o", method=games, out="run", report=False)
    assert '"enum": ["lore"]' in json.dumps(provider.calls[0].body["response_format"])
    assert judge.Run.open("run").typology == OneWord.typology
    assert judge.Run.open("run").errors["category"].tolist() == ["lore"]


class FirstWindows:
    """Finds nothing in the first `count` windows of each document, and says nothing of the rest."""

    name = "first"

    def __init__(self, count):
        self.count = count

    async def begin(self, assignments, setup):
        judgements = [
            [judge.Judgement(w, judge.Judged(())) for w in each.windows[: self.count]] for each in assignments
        ]
        return judge.Findings(judgements, judge.Signature(judge=self.name))


def test_a_new_judge_is_scored_and_signed_like_any_other():
    run = judge.evaluate([report(9)], FirstWindows(3))
    assert run.scores["mqm"].tolist() == [0]
    assert run.signature.startswith("judge:first|window:3|")


def test_a_judge_that_skips_a_window_is_refused():
    with pytest.raises(ValueError, match="one judgement for each window"):
        judge.evaluate([report(9)], FirstWindows(2))


def parsing(parse):
    method = OneWord()
    method.parse = parse
    return method


@pytest.mark.parametrize(
    ("parse", "cause"),
    [
        (lambda text: {}["worst"], "KeyError: 'worst'"),
        (lambda text: [], "returned list"),
        (lambda text: judge.Reply(None), "returned NoneType"),
        (lambda text: judge.Reply(["blau"]), "holds str"),
        (lambda text: judge.Reply([judge.MqmError(span="blau", severity="grave")]), "severity"),
        (lambda text: judge.Reply([], "good"), "quality_score"),
    ],
)
def test_a_fault_in_a_methods_parser_fails_the_window_and_the_run_is_saved(provider, parse, cause):
    judge.evaluate([HOUSE], "gpt-4o", method=parsing(parse), out="run", report=False)
    ((_, failure),) = judge.Run.open("run").failures()
    assert cause in failure.reason


def test_a_methods_severity_may_have_a_capital(provider):
    method = parsing(lambda text: judge.Reply([judge.MqmError(span="blau", severity="Major")]))
    assert judge.evaluate([HOUSE], "gpt-4o", method=method).scores["mqm"].tolist() == [5]


class Saying:
    name = "saying"

    def __init__(self, verdict):
        self.verdict = verdict

    async def begin(self, assignments, setup):
        judgements = [[judge.Judgement(window, self.verdict) for window in each.windows] for each in assignments]
        return judge.Findings(judgements, judge.Signature(judge=self.name))


class SayingLater(Saying):
    async def begin(self, assignments, setup):
        self.found = await super().begin(assignments, setup)
        return self

    async def run(self):
        pass

    def findings(self):
        return self.found


@pytest.mark.parametrize("kind", [Saying, SayingLater])
@pytest.mark.parametrize("span", ["blau", "zzz"])
def test_a_new_judges_errors_are_grounded_like_a_functions(kind, span):
    documents = [segmented(("It is red.", "Es ist blau."))]
    given = [judge.MqmError(span=span, severity="Minor")]
    (found,) = errors_of(judge.evaluate(documents, kind(judge.Judged(given))))
    assert found.segment == "1"
    assert [found] == errors_of(judge.evaluate(documents, lambda document, window: given))


@pytest.mark.parametrize("kind", [Saying, SayingLater])
@pytest.mark.parametrize(
    ("verdict", "cause"),
    [
        ([], "this one is list"),
        (judge.Judged(None), "NoneType"),
        (judge.Judged((judge.MqmError(span="blau", severity="grave"),)), "severity"),
        (judge.Failed(OSError("no route")), "no route"),
    ],
)
def test_a_new_judges_bad_verdict_fails_the_window_with_the_cause(kind, verdict, cause):
    judge.evaluate([HOUSE], kind(verdict), out="run", report=False)
    ((_, failure),) = judge.Run.open("run").failures()
    assert cause in failure.reason


@pytest.mark.parametrize("step", ["run", "findings"])
def test_a_judge_that_raises_after_it_began_loses_no_other_judges_work(provider, step):
    broken = SayingLater(judge.Pending())
    setattr(broken, step, lambda: 1 / 0)
    run = judge.evaluate([HOUSE], [broken, "gpt-4o"])
    assert run.scores["judged"].tolist() == [0, 1]
    assert [failure.reason for _, failure in run.failures()] == ["ZeroDivisionError: division by zero"]


@pytest.mark.parametrize("keywords", [{"judges": Saying}, {"method": OneWord}])
def test_a_class_in_place_of_an_instance_is_bad_input(keywords):
    with pytest.raises(judge.InputError, match="Give an instance"):
        judge.evaluate([HOUSE], **keywords)
