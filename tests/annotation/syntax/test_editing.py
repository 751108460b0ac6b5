import uuid
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.corpus.managing import Action
from annotation.corpus.purging import purge_documents
from annotation.corpus.rendering import Form, render
from annotation.corpus.undoing import undo_import
from annotation.document_loader import load_document_states, lock_unchanged
from annotation.learning import checkpoints
from annotation.learning.proposing import propose, save_proposals
from annotation.learning.versions import starter_of
from annotation.models import Document, Judgement, ProposalSet, Role, SyntaxEdit
from annotation.models.judgements import MEMO
from annotation.review.judging import Change, judge
from annotation.search.phrases import Query, search
from annotation.syntax.editing import StaleSyntax, edit_syntax
from annotation.syntax.settling import Collisions
from annotation.team.comments import add_comment
from pas_core.editing.carrying import Keep, Renumbering
from pas_core.editing.edits import Edit, Kind
from pas_core.entities import referent
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_knp
from pas_core.scorers.interface import silent
from pas_core.slots import Target
from tests.editing import KNP, assert_trees, boundary, edits
from tests.support import at_once, demo, document, import_text, run_jobs, set_slot, state
from tests.team import annotate, change, create_project, exophor, member

pytestmark = pytest.mark.slow

AUTHOR, READER, TARO, COIN = exophor("著者"), exophor("読者"), (Target(0, "太郎"),), (Target(1, "銀貨"),)
SPLIT, JOIN, UNDO = boundary(2, "phrase"), boundary(5, "morpheme"), None


@pytest.fixture
def toss(project):
    """太郎が|銀貨|投げる。 落ちた, with nothing judged."""
    import_text(project, KNP, rels=Rels.IGNORE)
    return project


def mend(project, user, edit, choices=None, name="toss"):
    found = document(project, name)
    edit_syntax(found, user, edit, found.syntax_revision, uuid.uuid4().hex, choices)
    return state(project, name)


def exported(project, name="toss"):
    current = state(project, name)
    return render(project, current, Form.PARTIAL, current.document.batch, None)[0]


def rows(project):
    return list(Judgement.objects.filter(project=project).order_by("pk").values())


def test_judgements_comments_and_the_export_follow_a_split_and_its_undo(toss, annotator):
    set_slot(toss, annotator, "toss", 3, "ガ", COIN)
    add_comment(document(toss, "toss"), annotator, (3, "ガ"), "なぜ", "key")
    before = exported(toss), rows(toss)

    assert mend(toss, annotator, SPLIT).labels.slots == {(4, "ガ"): (Target(2, "銀貨"),)}
    assert '+ -1D <rel type="ガ" target="銀貨" sid="toss-1" id="2"/>' in exported(toss)
    assert document(toss, "toss").comments.get().phrase == 4
    mend(toss, annotator, UNDO)
    assert (exported(toss), rows(toss)) == before
    with pytest.raises(InputError, match="left to undo"):
        mend(toss, annotator, UNDO)


def test_imported_gold_follows_too_and_comes_back_byte_for_byte(project, annotator):
    import_text(project, KNP)
    assert mend(project, annotator, SPLIT).labels.slots[4, "デ"] == (Target(3, "投げる"),)
    assert import_text(project, KNP)["already_there"] == 1
    mend(project, annotator, UNDO)
    assert exported(project) == KNP


@pytest.mark.parametrize(
    ("keep", "value"),
    [(Keep.FIRST, AUTHOR), (Keep.SECOND, TARO), (Keep.BOTH, (*AUTHOR, Target(0, "太郎", "AND")))],
)
def test_a_join_that_makes_judgements_collide_asks_and_loses_neither(toss, annotator, admin, keep, value):
    set_slot(toss, annotator, "toss", 1, "ガ", AUTHOR)
    set_slot(toss, admin, "toss", 2, "ガ", TARO)
    before = rows(toss)
    with pytest.raises(Collisions) as asked:
        mend(toss, annotator, JOIN)
    assert asked.value.collisions == [("ガ", AUTHOR, TARO)]
    assert (rows(toss), SyntaxEdit.objects.count()) == (before, 0)

    joined = mend(toss, annotator, JOIN, {"ガ": keep})
    assert joined.labels.slots == {(1, "ガ"): value}
    assert [judgement.targets for judgement in joined.judgements][:2] == [AUTHOR, TARO]
    mend(toss, annotator, UNDO)
    assert rows(toss) == before


def test_a_later_empty_slot_does_not_wipe_out_what_the_other_phrase_had(toss, annotator):
    set_slot(toss, annotator, "toss", 2, "ガ", TARO)
    set_slot(toss, annotator, "toss", 1, "ガ", ())
    set_slot(toss, annotator, "toss", 1, MEMO, exophor("甲"))
    set_slot(toss, annotator, "toss", 2, MEMO, exophor("乙"))
    joined = mend(toss, annotator, JOIN)
    assert (joined.labels.slots, joined.memos) == ({(1, "ガ"): TARO}, {1: "甲 乙"})
    assert set_slot(toss, annotator, "toss", 1, "ガ", READER).revision == 4


def test_work_done_after_a_join_stays_when_the_join_is_undone(toss, annotator):
    set_slot(toss, annotator, "toss", 1, "ノ", TARO)
    mend(toss, annotator, JOIN)
    set_slot(toss, annotator, "toss", 1, "ガ", READER)
    assert mend(toss, annotator, UNDO).labels.slots == {(1, "ノ"): TARO, (2, "ガ"): READER}


def test_work_from_a_page_that_has_the_old_syntax_lands_on_the_phrases_it_meant(toss, annotator, admin):
    stale = document(toss, "toss")
    mend(toss, admin, SPLIT)
    judge(stale, annotator, [Change(2, "ヲ", COIN)], "late", syntax=0)
    add_comment(stale, annotator, (2, "ヲ"), "遅い", "later", syntax=0)
    assert state(toss, "toss").labels.slots == {(3, "ヲ"): (Target(2, "銀貨"),)}
    assert stale.comments.get().phrase == 3
    with pytest.raises(StaleSyntax):
        edit_syntax(stale, annotator, JOIN, 0, "edit")


def test_of_two_edits_at_once_one_is_made_and_a_repeat_is_not_made_again(toss, annotator):
    def attempt(number):
        with suppress(StaleSyntax):
            edit_syntax(document(toss, "toss"), annotator, (SPLIT, JOIN)[number], 0, f"key-{number}")
            return number

    (winner,) = {*at_once(attempt, 2)} - {None}
    assert attempt(winner) == winner
    assert SyntaxEdit.objects.count() == 1


def test_an_edit_brings_new_proposals_and_those_for_the_old_syntax_are_never_saved(toss, annotator):
    run_jobs()
    late = list(load_document_states([document(toss, "toss").pk]))
    mend(toss, annotator, SPLIT)
    proposal_sets = propose(toss, late, checkpoints.load(starter_of(toss).checkpoint), 0, silent)
    with transaction.atomic():
        save_proposals(lock_unchanged(late), proposal_sets)
    assert (len(late[0].parsed.phrases), ProposalSet.objects.count()) == (4, 0)
    run_jobs()
    assert (4, "ガ") in state(toss, "toss").proposals


def test_a_new_lemma_is_found_and_checking_is_shown_and_exported(toss, annotator):
    mend(toss, annotator, Edit(Kind.LEMMA, 9, value="墜ちる"))
    assert [hit.phrase.index for hit in search(toss, Query(lemma="墜ちる"))[0]] == [3]
    assert document(toss, "toss").syntax_status == "imported"
    assert mend(toss, annotator, Edit(Kind.CHECKED)).document.syntax_status == "checked"
    assert exported(toss).count(" TENIOHA-SYNTAX:checked") == 2


def test_only_a_reviewer_edits_a_double_document_and_each_reader_keeps_their_own_answers(toss, admin):
    first, second = (member(toss, name, Role.ANNOTATOR) for name in ("annotator-1", "annotator-2"))
    change(toss, Action.DOUBLE, "toss")
    with pytest.raises(InputError, match="fixed for now"):
        mend(toss, first, JOIN)
    annotate(toss, first, {(2, "ガ"): TARO, (1, "ガ"): (), (2, "ニ"): AUTHOR}, "toss")
    annotate(toss, second, {(1, "ガ"): TARO, (2, "ガ"): (), (2, "ニ"): READER}, "toss")
    with pytest.raises(InputError, match="only a reviewer"):
        mend(toss, first, JOIN)
    joined = mend(toss, admin, JOIN)
    assert (joined.labels.slots, joined.undecided) == ({(1, "ガ"): TARO}, {(1, "ニ")})


def test_a_mended_document_outlasts_the_undo_of_its_import_and_goes_whole_in_a_purge(toss, annotator):
    mend(toss, annotator, SPLIT)
    assert undo_import(toss.imports.get()) == (0, 1)
    purge_documents(toss, Document.objects.of(toss))
    assert not SyntaxEdit.objects.exists()


@settings(max_examples=15)
@given(
    st.sampled_from([KNP, demo(1), demo(3).removeprefix(demo(2))]), st.sampled_from([Rels.GOLD, Rels.IGNORE]), st.data()
)
def test_any_run_of_edits_keeps_the_text_and_a_tree_and_loses_no_judgement(admin, annotator, knp, rels, data):
    project, name = create_project(admin, annotator), read_knp(knp)[0].name
    import_text(project, knp, rels=rels)

    def judge_some(count):
        phrases = st.integers(0, document(project, name).phrases - 1)
        targets = st.lists(phrases.map(lambda at: Target(at, "")), max_size=1).map(tuple) | st.sampled_from(
            [AUTHOR, None]
        )
        slots = st.tuples(st.sampled_from([admin, annotator]), st.just(name), phrases, st.sampled_from("ガヲ"), targets)
        return [set_slot(project, *data.draw(slots)).pk for _ in range(count)]

    made, first = judge_some(10), state(project, name).parsed
    start = exported(project, name), rows(project)
    for _ in range(data.draw(st.integers(1, 8))):
        old = state(project, name)
        parsed, slots = old.parsed, old.labels.slots
        with suppress(InputError):
            new = mend(project, admin, data.draw(edits(parsed)), {}, name)
            assert new.parsed.surface == first.surface
            assert_trees(new.parsed)
            assert {row.pk for row in new.rows} >= {*made}
            moved = Renumbering(parsed, new.parsed)
            for (phrase, relation), targets in slots.items():
                now = new.labels.get(moved.phrase(phrase), relation)
                wanted = {referent(target) for target in moved.targets(targets)} - {moved.phrase(phrase), "なし"}
                assert now is not None
                assert wanted <= {*map(referent, now)}
    while SyntaxEdit.objects.filter(document__project=project, edit__isnull=False, is_undone=False).exists():
        mend(project, admin, UNDO, {}, name)
    assert (exported(project, name), rows(project)) == start
