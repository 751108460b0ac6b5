"""Hidden work is marked with a word of its own, and every answer that the site gives is searched for that word."""

import io
import zipfile

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from annotation.corpus.exporting import request_export
from annotation.corpus.managing import Action
from annotation.corpus.rendering import Form
from annotation.learning.schedule import request_comparison, request_retrain
from annotation.models import Document, SearchTerms
from annotation.models.judgements import MEMO
from annotation.releases.publishing import request_release
from annotation.review.finishing import flag_unfit
from annotation.team.comments import add_comment
from tests.support import demo, document, import_text, run_jobs, set_slot
from tests.team import annotate, change, exophor, finish
from tests.webapp.api_queries import filter_query
from tests.webapp.furnished import furnish
from tests.webapp.test_access import ROWS

pytestmark = pytest.mark.slow

WORD = "HIDDEN"
QUERIES = [{"lemma": "知らせる"}, {"phrase": 3, "relation": "ガ", "table": "agreement"}]


def text_of(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    if zipfile.is_zipfile(file := io.BytesIO(content)):
        with zipfile.ZipFile(file) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="ignore")


def showing(client, ids):
    """The names of the URLs whose answers hold the word."""
    found = set()
    for (name, method), (parts, _) in ROWS.items():
        url = reverse(name, args=[ids[part] for part in parts.split()])
        with transaction.atomic():
            if method == "get" and name != "api-schema":
                about = ids["elsewhere" if "precedents" in name else "document"]
                queries = QUERIES if "search" in name else QUERIES[1:]
                responses = [client.get(url, filter_query(url, {"document": about, **query})) for query in queries]
            elif "next" in name:
                responses = [client.post(url, {"holding": []}, content_type="application/json")]
            else:
                responses = []
            found |= {name for response in responses if WORD in text_of(response)}
            transaction.set_rollback(True)
    return found


@pytest.fixture
def ids(project, admin):
    return furnish(project, admin)


def test_no_url_shows_a_readers_work_to_anyone_else_until_both_have_finished(project, admin, ids, signed_in):
    first, second = (User.objects.get(username=f"annotator-{number}") for number in (1, 2))
    import_text(project, demo(4).removeprefix(demo(3)).replace("demo-", "twin-"), "twin.knp")
    sealed = document(project, "demo-04")
    ids |= {"document": sealed.pk, "elsewhere": document(project, "twin-04").pk}
    set_slot(project, second, "demo-04", 3, "ガ", exophor("著者"))
    add_comment(sealed, first, (3, "ガ"), f"{WORD}?", "key", is_question=True)
    annotate(project, first, {(3, "ガ"): exophor(WORD), (3, "ヲ"): exophor(WORD), (3, MEMO): exophor(WORD)}, "demo-04")
    flag_unfit(sealed, first, WORD)
    request_retrain(project)
    run_jobs()
    request_comparison(project, [0, 1], admin)
    request_release(project, admin, "v2")
    exports = [request_export(project, form, admin) for form in Form]
    run_jobs()
    ids["release"] = project.releases.get(name="v2").pk

    assert showing(signed_in(first), ids) >= {"document", "sheet", "history", "notes", "api-documents-detail"}
    for name in ("annotator-2", "site-admin"):
        assert showing(signed_in(User.objects.get(username=name)), ids) == set()
    for job in exports:
        exported = text_of(signed_in(admin).get(reverse("download", args=[project.pk, job.pk])))
        assert "demo-01" in exported
        assert WORD not in exported
        assert "annotator-1" not in "".join(line for line in exported.splitlines() if "demo-04" in line)
    assert not SearchTerms.objects.filter(terms__contains=WORD.lower()).exists()
    assert sealed.pk not in project.versions.get(number=1).trained_on["documents"]

    # The search does find it once it may be seen.
    flag_unfit(sealed, first, "")
    set_slot(project, second, "demo-04", 3, "ヲ", exophor(WORD))
    finish(project, second, "demo-04")
    assert showing(signed_in(admin), ids) >= {"search", "precedents", "questions", "api-judging-history"}


def test_no_url_shows_the_answers_to_a_practice_document_until_one_has_finished_it(project, ids, signed_in):
    newcomer = User.objects.get(username="annotator-1")
    known = demo(4).removeprefix(demo(3)).replace("demo-", "known-").replace('target="施設"', f'target="{WORD}"')
    import_text(project, known.replace("+ -1D ", f'+ -1D <memo text="{WORD}"/>'), "known.knp")
    run_jobs()
    Document.objects.filter(name="demo-02").update(use="excluded")
    change(project, Action.PRACTICE, "known-04")
    pk = document(project, "known-04").pk
    add_comment(document(project, "known-04"), newcomer, (3, "ガ"), "誰？", "key", is_question=True)
    ids |= {"document": pk, "practised": pk, "other": newcomer.pk, "elsewhere": document(project, "demo-04").pk}
    assert showing(signed_in(newcomer), ids) == set()
    finish(project, newcomer, "known-04")
    assert showing(signed_in(newcomer), ids) == {"attempt"}
