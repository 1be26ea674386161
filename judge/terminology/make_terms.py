"""`judge terms`: make the WMT25 Terminology paper's glossaries from parallel documents."""

import json
from collections.abc import Iterable
from pathlib import Path

from judge import outputs
from judge.accounts import Watch
from judge.blocking import blocking
from judge.documents import Document
from judge.settings import LemmatizerName, PathName, Settings
from judge.terminology.glossary_drafts import GlossaryDraft, extracted_terms, random_terms
from judge.windows.planning import checked_documents


@blocking
async def terms(
    documents: Iterable[Document],
    judge: str,
    *,
    random: bool = False,
    out: PathName | None = None,
    watch: Watch | None = None,
    lemmatizer: LemmatizerName | None = None,
    context: int | None = None,
    seed: int | None = None,
    # Calls
    cache: PathName | None = None,
    config: PathName | None = None,
    base_url: str | None = None,
    api_key_env: str | None = None,
    concurrency: int | None = None,
    rpm: int | None = None,
    tpm: int | None = None,
    max_cost: float | None = None,
    workers: int | None = None,
    dry_run: bool = False,
    offline: bool = False,
    batch: bool = False,
    flex: bool = False,
    timeout: float | None = None,
) -> GlossaryDraft:
    """Have the model `judge` extract a glossary from good translations of one direction.

    With `random`, make the control glossary instead: as many ordinary words as the documents' glossary has terms in
    the text. With `out`, a complete glossary is written there as JSON. The other keywords are those of `evaluate`.
    """
    settings = Settings.from_arguments(locals())
    if out is not None:
        outputs.check(Path(out).parent, "terms", [Path(out).name])
    make = random_terms if random else extracted_terms
    draft = await make(checked_documents(documents), judge, settings, watch)
    if out is not None and draft.complete and not settings.dry_run:
        text = json.dumps(draft.entries, ensure_ascii=False, indent=1, sort_keys=True)
        outputs.write_file(Path(out), "terms", text + "\n")
    return draft
