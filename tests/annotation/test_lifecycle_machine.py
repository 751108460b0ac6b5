"""Random interleavings of several users' actions, through the services.

Every action that can be undone goes on one stack, with a snapshot from before it. Each undo has to restore its
snapshot, and the stack is unwound at the end, so every suffix of a run is checked.
"""

import tempfile
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation.accounts.members import active_members, change_member
from annotation.corpus.exporting import export_corpus
from annotation.corpus.managing import Action
from annotation.corpus.rendering import Form
from annotation.lifecycle import Permissions, Transition
from annotation.models import Document, Job, Line, Queue, Reading, Role, Stage
from annotation.review.finishing import finish_document, flag_unfit, reopen_document, undo_completion
from annotation.review.judging import Shown
from annotation.review.leases import release, serve_skipped_again
from annotation.review.serving import serve
from annotation.syntax.editing import edit_syntax
from annotation.team.dashboard import dashboard_of
from annotation.team.reverting import plan_revert, revert_work, undo_revert
from pas_core.editing.carrying import Keep
from pas_core.editing.tree import phrase_starts
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.relations import Layer
from pas_core.slots import Target
from tests.editing import KNP, boundary, edits
from tests.support import document, import_text, set_slot, state
from tests.team import annotate, change, create_project, exophor, member
from worker.tasks import run_job

pytestmark = pytest.mark.slow

RELS_BY_NAME = {"single": Rels.IGNORE, "gold": Rels.GOLD, "double": Rels.IGNORE}
ROLES = Role.ANNOTATOR, Role.ANNOTATOR, Role.REVIEWER
names, user_indexes = st.sampled_from(list(RELS_BY_NAME)), st.integers(0, len(ROLES) - 1)
annotator_indexes = st.integers(0, ROLES.count(Role.ANNOTATOR) - 1)


class Snapshot(NamedTuple):
    exported_files: dict[str, str]  # of the partial and the default export, with their sidecars
    finished_readings: set[tuple[int, int]]  # no export shows these while their document is sealed
    finished_count: int  # on the dashboard


class UndoStep(NamedTuple):
    undo: Callable[[], object]
    expected: Snapshot


def create_key():
    return uuid.uuid4().hex


class LifecycleMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.admin = User.objects.create_user(create_key())
        self.project = create_project(self.admin)
        self.users = [member(self.project, create_key(), role) for role in ROLES]
        self.undo_stack = []
        for name, rels in RELS_BY_NAME.items():
            import_text(self.project, KNP.replace("toss", name), f"{name}.knp", rels=rels)
        change(self.project, Action.DOUBLE, "double")

    @initialize(finished_readings=st.integers(0, 2), is_single_finished=st.booleans())
    def add_finished_work(self, finished_readings, is_single_finished):
        """Random steps alone would rarely reach a finished or a compared document."""
        for user, name in zip(self.users[:finished_readings], ("著者", "読者"), strict=False):
            annotate(self.project, user, {(2, "ガ"): exophor(name)}, "double")
        if is_single_finished:
            annotate(self.project, self.users[0], {(2, "ヲ"): (Target(1, ""),)}, "single")
        self.snapshot = self.take_snapshot()

    def take_snapshot(self):
        with tempfile.TemporaryDirectory() as output_directory:
            for form in (Form.PARTIAL, Form.COMPLETE):
                export_corpus(self.project, form, Path(output_directory, form))
            paths = Path(output_directory).glob("*/*")
            files = {f"{path.parent.name}/{path.name}": path.read_text("utf-8") for path in paths if path.is_file()}
        readings = Reading.objects.filter(document__project=self.project, layer_flags__gt=0)
        return Snapshot(
            files, set(readings.values_list("document", "annotator")), dashboard_of(self.project).total.documents
        )

    def run_revert_jobs(self):
        for job in self.project.jobs.filter(kind=Job.Kind.REVERT, state=Job.State.QUEUED).order_by("pk"):
            run_job(job.pk)

    def perform(self, action):
        """Call `action`, which returns its inverse, or None if it changed nothing. A rejected one changes nothing."""
        before, stage_before = self.snapshot, document(self.project, "double").stage
        try:
            undo = action()
        except InputError:
            undo = None
        self.run_revert_jobs()
        self.snapshot = self.take_snapshot()
        if document(self.project, "double").stage != stage_before:
            self.undo_stack.clear()  # once the readers can see each other's work, they cannot undo their own
        elif undo:
            self.undo_stack.append(UndoStep(undo, before))
        else:
            assert self.snapshot == before

    def perform_write(self, user, name, write):
        """Like `perform`. Undoing a write needs a reading, which other users may have taken since."""

        def undo_write(undo):
            if Permissions(document(self.project, name), user).get_denial_reason(Transition.JUDGE):
                change(self.project, Action.UNASSIGN, name)
            undo()

        self.perform(lambda: (undo := write(document(self.project, name))) and partial(undo_write, undo))

    @rule(user_index=user_indexes, name=names, relation=st.sampled_from("ガヲ"), data=st.data())
    def judge(self, user_index, name, relation, data):
        user, visible = self.users[user_index], state(self.project, name).seen_by(self.users[user_index])
        phrases = st.integers(0, visible.document.phrases - 1)
        values = st.sampled_from([exophor("著者"), ()]) | phrases.map(
            lambda phrase: (Target(phrase, visible.parsed.phrases[phrase].target_string),)
        )
        judged_phrases = sorted({phrase for phrase, _ in (*visible.labels.slots, *visible.differences)})
        slot = data.draw(st.sampled_from(judged_phrases) | phrases if judged_phrases else phrases), relation
        targets = data.draw(values)
        shown = data.draw(st.sampled_from([Shown(targets, 0.9, "v1"), Shown(exophor("読者"), 0.6, "v2"), None]))
        previous = visible.standing.get(slot)
        previous_targets = previous.targets if previous and previous.annotator == user else None

        def write(_):
            set_slot(self.project, user, name, *slot, targets, shown)
            return partial(set_slot, self.project, user, name, *slot, previous_targets, undoes=targets)

        self.perform_write(user, name, write)

    @rule(user_index=user_indexes, name=names, is_finish=st.sampled_from([True, True, False]), unlock=st.booleans())
    def finish_or_reopen(self, user_index, name, is_finish, unlock):
        user = self.users[user_index]

        def write(current):
            line = Line.of(current)
            if is_finish:
                finish_document(current, user, Layer.CORE, create_key(), line, unlock=unlock)
            else:
                reopen_document(current, user, create_key(), line, unlock)
            return lambda: undo_completion(document(self.project, name), user, is_finish, create_key(), line)

        self.perform_write(user, name, write)

    @rule(user_index=user_indexes, name=names, keep=st.sampled_from(list(Keep)), data=st.data())
    def edit_syntax(self, user_index, name, keep, data):
        user, parsed = self.users[user_index], state(self.project, name).parsed
        joins = st.sampled_from(phrase_starts(parsed)[:-1]).map(lambda offset: boundary(offset, "morpheme"))
        edit = data.draw(joins | edits(parsed))

        def apply_edit(edit, choices):
            current = document(self.project, name)
            revision = current.syntax_revision
            edit_syntax(current, user, edit, revision, create_key(), choices, unlock=True)
            return document(self.project, name).syntax_revision != revision

        choices = dict.fromkeys("ガヲ", keep)
        self.perform_write(user, name, lambda _: apply_edit(edit, choices) and partial(apply_edit, None, None))

    @rule(user_index=user_indexes, name=names)
    def flag_unfit(self, user_index, name):
        def set_reason(reason):
            flag_unfit(document(self.project, name), self.users[user_index], reason, unlock=True)

        def write(current):
            if current.unfit_reason:
                return None
            set_reason("spam")
            return partial(set_reason, "")

        self.perform_write(self.users[user_index], name, write)

    @rule(name=names, assignee_indexes=st.lists(user_indexes, max_size=2, unique=True))
    def assign(self, name, assignee_indexes):
        """With no assignee, unassign."""
        people = [self.users[index] for index in assignee_indexes]
        previous = document(self.project, name).assignee

        def set_assignees(users):
            return change(self.project, Action.ASSIGN if users else Action.UNASSIGN, name, people=users)

        self.perform(lambda: set_assignees(people) and partial(set_assignees, [previous] if previous else []))

    @rule(name=names)
    def exclude_or_include(self, name):
        def toggle_use():
            return change(self.project, Action.EXCLUDE, name) or change(self.project, Action.INCLUDE, name)

        self.perform(lambda: toggle_use() and toggle_use)

    @rule(user_index=annotator_indexes)
    def deactivate_or_activate(self, user_index):
        def toggle_membership():
            membership = self.users[user_index].memberships.get()
            change_member(membership, self.admin, is_active=not membership.is_active)
            return toggle_membership

        self.perform(toggle_membership)

    @rule(user_index=user_indexes, data=st.data())
    def revert(self, user_index, data):
        user = self.users[user_index]
        timestamps = self.project.judgements.filter(annotator=user).order_by("pk").values_list("created_at", flat=True)
        since = [self.project.created_at, *timestamps][data.draw(st.integers(0, len(timestamps)))]

        def revert_span():
            revert_work(planned := plan_revert(self.project, user, since, None, self.admin))
            return planned.pk and partial(undo_revert, planned, self.admin)

        self.perform(revert_span)

    @precondition(lambda self: self.project.reverts.filter(undone_at=None).exists())
    @rule(data=st.data())
    def undo_any_revert(self, data):
        """This one need not be the latest action, so the earlier snapshots no longer apply."""
        reverts = list(self.project.reverts.filter(undone_at=None).order_by("pk"))
        undo_revert(reverts[data.draw(st.integers(0, len(reverts) - 1))], self.admin)
        self.run_revert_jobs()
        self.undo_stack.clear()
        self.snapshot = self.take_snapshot()

    @rule(user_index=user_indexes, is_skipped=st.booleans())
    def lease_next(self, user_index, is_skipped):
        user = self.users[user_index]
        if self.project.role_of(user) and (item := serve(self.project, user, Queue.REVIEW)) and is_skipped:
            release(document(self.project, item.state.document.name), user)

    @precondition(lambda self: self.undo_stack)
    @rule()
    def undo(self):
        step = self.undo_stack.pop()
        step.undo()
        self.run_revert_jobs()
        self.snapshot = self.take_snapshot()
        assert self.snapshot == step.expected

    @invariant()
    def check_that_every_unfinished_document_is_reachable(self):
        unreached_ids = set(Document.objects.of(self.project).unfinished().values_list("pk", flat=True))
        for user in active_members(self.project).order_by("pk"):
            if unreached_ids:
                unreached_ids -= self.get_writable_served_ids(user)
        assert not unreached_ids
        open_readings = Reading.objects.filter(document__project=self.project, document__stage=Stage.SEALED)
        assert not open_readings.filter(layer_flags=0).exclude(annotator__in=active_members(self.project)).exists()

    def get_writable_served_ids(self, user):
        """Return the documents that the queues serve to `user`, and assert that the user may write in each."""
        served_ids = set()
        queues = [Queue.REVIEW, *([Queue.ADJUDICATION] if self.project.grants(user, Role.REVIEWER) else [])]
        with transaction.atomic():
            serve_skipped_again(self.project, user)
            for queue in queues:
                while item := serve(self.project, user, queue, served_ids):
                    served = document(self.project, item.state.document.name)
                    assert Permissions(served, user).get_withdrawal_reason(queue) == ""
                    served_ids.add(served.pk)
            transaction.set_rollback(True)
        return served_ids

    def teardown(self):
        while self.undo_stack:
            self.undo()
            self.check_that_every_unfinished_document_is_reachable()


def test_undo_restores_every_snapshot_and_no_document_is_unreachable(project):
    run_state_machine_as_test(LifecycleMachine, settings=settings(max_examples=15, stateful_step_count=20))
