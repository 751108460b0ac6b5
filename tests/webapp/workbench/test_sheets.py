from django.urls import reverse

from annotation.models import Document
from pas_core.knp.marks import Rels
from pas_core.slots import Target
from tests.support import demo, document, import_text, set_slot
from tests.team import finish

READER, AUTHOR = (Target(None, "読者"),), (Target(None, "著者"),)


def sheet(client, project, name="demo-01"):
    return client.get(reverse("sheet"), {"document": document(project, name).pk}).json()


def following(client, project, **body):
    url = reverse("next_sheet", args=[project.pk])
    return client.post(url, {"holding": [], **body}, content_type="application/json").json()


def test_a_slot_keeps_the_proposal_another_persons_word_and_ones_own_apart(client, project, admin, annotator):
    set_slot(project, admin, "demo-01", 2, "ガ", READER)
    set_slot(project, annotator, "demo-01", 2, "ガ", AUTHOR)
    (slot,) = [slot for slot in sheet(client, project)["slots"] if (slot["phrase"], slot["relation"]) == (2, "ガ")]
    assert [slot[layer]["targets"][0]["text"] for layer in ("proposal", "base", "own")] == ["友達", "読者", "著者"]
    assert (slot["base"]["by"], slot["revision"]) == ("admin", 1)


def test_with_no_proposals_yet_the_verbal_phrases_are_the_rows(project, annotator, signed_in):
    import_text(project, demo(1), rels=Rels.IGNORE)
    found = sheet(signed_in(annotator), project)
    assert (found["model"], found["rows"]) == (None, [2, 6, 7, 9])


def test_a_part_of_a_compound_comes_with_what_leads_to_it(project, annotator, signed_in):
    import_text(project, demo(5))
    phrase = sheet(signed_in(annotator), project, "demo-05")["phrases"][4]
    assert (phrase["lead"], phrase["text"], phrase["surface"]) == ("図書", "館", "館を")


def test_a_long_lead_is_cut_between_words_and_has_no_stray_bracket(project, annotator, signed_in):
    words = ["マッサージ", "「", "毛穴", "吸引", "」", "導入"]
    phrases = "".join(f"+ -1D\n{word} {word} {word} 名詞 6 普通名詞 1 * 0 * 0\n" for word in words)
    import_text(project, f"# S-ID:long-1\n* -1D\n{phrases}EOS\n")
    assert sheet(signed_in(annotator), project, "long")["phrases"][-1]["lead"] == "…毛穴吸引"


def test_the_next_whole_document_is_the_next_unfinished_one_by_name(client, project, annotator):
    finish(project, annotator, "demo-02")
    assert following(client, project, after=document(project).pk)["sheet"]["name"] == "demo-03"
    assert "No unfinished document" in following(client, project, after=document(project, "demo-03").pk)["html"]


def test_the_queue_gives_each_document_once_with_a_reason_that_the_page_can_word(client, project):
    reasons = client.get(reverse("review", args=[project.pk])).context["config"]["reasons"]
    held = []
    while "sheet" in (answer := following(client, project, holding=held)):
        held.append(answer["sheet"]["id"])
        assert answer["errand"]["why"] in reasons
    assert len(held) == len(set(held)) == 3


def test_a_blind_audit_sends_no_proposal_to_the_browser(client, project):
    assert any("proposal" in slot for slot in sheet(client, project)["slots"])
    Document.objects.update(is_evaluation=True, is_blind=True)
    served = following(client, project)
    assert served["errand"]["why"] == "blind"
    for found in (served["sheet"], sheet(client, project)):
        assert (found["slots"], found["model"], found["layers"]["proposed"]) == ([], None, 0)
