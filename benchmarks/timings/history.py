"""Two months of a team's work, in proportion to the project. The rows are written in bulk; their answers are gold's."""

import random
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from annotation.corpus.managing import Action, change_documents
from annotation.document_loader import load_document_states
from annotation.learning.schedule import restart_count
from annotation.models import (
    Activity,
    Comment,
    Completion,
    Document,
    Job,
    Judgement,
    Line,
    Measurement,
    ModelVersion,
    Project,
    Queue,
    Reading,
    Stage,
    Visit,
)
from annotation.review.finishing import finish_document, flag_unfit
from annotation.review.judging import Change, judge
from annotation.search.index import index_slots
from annotation.state import DocumentState
from annotation.team.doubling import draw_doubles
from pas_core.batching import chunks
from pas_core.relations import CORE_CASES, Layer
from pas_core.slots import targets_to_json

ANNOTATORS = 20
DAYS = 60
WORKED = 0.3  # of the documents to annotate
DOUBLE_PERCENT = 10
COMMENT_EVERY, SKIP_EVERY, ASSIGN_EVERY = 6, 50, 10  # documents
RARE = 20  # unfit, practice and excluded documents, whatever the size: the hardest for a list to find
_STAMPED = (Judgement, Completion, Visit, Comment)


def add_history(project: Project, admin: User) -> None:
    team = [User.objects.create_user(f"annotator-{number}") for number in range(ANNOTATORS)]
    for user in team:
        project.memberships.create(user=user, role="annotator")
    project.double_share = DOUBLE_PERCENT
    project.save()
    draw_doubles(project)
    documents = Document.objects.of(project)
    ids = list(documents.waiting().order_by("pk").values_list("pk", flat=True))
    random.Random(0).shuffle(ids)
    worked, rest = ids[: int(WORKED * len(ids))], ids[int(WORKED * len(ids)) :]
    _work(project, team, worked)
    for chunk in chunks(rest[RARE::ASSIGN_EVERY], 50 * ANNOTATORS):
        change_documents(project, Document.objects.filter(pk__in=chunk), Action.ASSIGN, team[1:])
    for document in Document.objects.filter(pk__in=rest[:RARE]):
        flag_unfit(document, admin, "garbled")
    gold = list(documents.complete().filter(judged_at=None, is_evaluation=False).order_by("-pk")[: 2 * RARE])
    for action, chosen in ((Action.PRACTICE, gold[:RARE]), (Action.EXCLUDE, gold[RARE:])):
        change_documents(project, Document.objects.filter(pk__in=[each.pk for each in chosen]), action)
    for document in Document.objects.filter(pk__in=[each.pk for each in gold[: RARE // 2]]):
        for user in team:
            judge(document, user, [Change(0, "ガ", ())], "practice", Line.PRACTICE)
            finish_document(document, user, Layer.CORE, "practice", Line.PRACTICE)
    restart_count(project)


def add_retrains(project: Project) -> None:
    """Copies of the real retrain and measurement: one for every 400 judgements, pruned as they would be by now."""
    count = project.judgements.count() // project.retrain_every
    version, measurement = project.versions.latest("number"), project.measurements.latest("pk")
    jobs = [project.jobs.filter(kind=kind, state=Job.State.DONE).latest("pk") for kind in ("train", "propose")]
    kept = {name: getattr(version, name) for name in ("learned", "scores", "verdict")}
    ModelVersion.objects.bulk_create(
        ModelVersion(project=project, number=version.number + 1 + at, is_pruned=True, **kept) for at in range(count)
    )
    Measurement.objects.bulk_create(
        Measurement(project=project, effort=at / count * measurement.effort, figures=measurement.figures)
        for at in range(count)
    )
    Job.objects.bulk_create(
        Job(project=project, kind=job.kind, state=job.state, result=job.result, finished_at=job.finished_at)
        for job in jobs * count
    )


def _work(project: Project, team: list[User], ids: list[int]) -> None:
    start, step = timezone.now() - timedelta(DAYS), timedelta(DAYS) / len(ids)
    days: dict[tuple[User, date], Counter[str]] = defaultdict(Counter)
    _stamp_with_now(False)
    for chunk in chunks(enumerate(load_document_states(ids))):
        rows: dict[Any, list[Model]] = defaultdict(list)
        with transaction.atomic(), connection.cursor() as cursor:
            for number, state in chunk:
                at, document = start + number * step, state.document
                is_double = document.stage == Stage.SEALED
                # Half of the single documents are finished. Half of the double ones wait for a reviewer.
                is_whole = is_double or document.is_evaluation or number % 2 == 0
                is_complete = is_whole and not (is_double and number % 2)
                for turn in range(1 + is_double):
                    user = team[(number // 2 + 7 * turn) % len(team)]
                    new = _reading(state, user, at, number, is_whole, errs=bool(turn) and not is_complete)
                    for row in new:
                        rows[type(row)].append(row)
                    slots = sum(isinstance(row, Judgement) for row in new)
                    counts = {"slots": slots, "offered": slots // 3, "accepted": slots // 4, "seconds": 3 * slots}
                    days[user, at.date()].update(counts, finished=is_whole, completed=is_complete and not turn)
                if number % COMMENT_EVERY == 0:  # all by one person, whose page is then full in the smallest project
                    rows[Comment].append(_comment(document, team[0], team[1], at, number % (3 * COMMENT_EVERY) > 0))
                cursor.execute(
                    "UPDATE annotation_document SET judged_at = %s, complete_flags = %s, stage = %s, readers = %s, "
                    "priority = 0 WHERE id = %s",
                    [
                        connection.ops.adapt_datetimefield_value(at),
                        Layer.CORE.value * is_complete,
                        (Stage.COMPARED if is_double else Stage.SINGLE).value,
                        2 * is_double,
                        document.pk,
                    ],
                )
                index_slots(document, state.parsed, {k: t for k, t in state.parsed.slots.items() if k[1] in CORE_CASES})
            for table, new in rows.items():
                table.objects.bulk_create(new)
    Document.objects.filter(pk__in=Comment.objects.values("document")).update(has_comments=True)
    _stamp_with_now(True)
    Activity.objects.bulk_create(
        Activity(project=project, annotator=user, day=day, **counts) for (user, day), counts in days.items()
    )


def _reading(state: DocumentState, user: User, at: datetime, number: int, is_whole: bool, errs: bool) -> list[Model]:
    document, gold = state.document, state.parsed.slots
    phrases = sorted({phrase for phrase, relation in gold if relation in CORE_CASES})[:: 1 if is_whole else 2]
    own: dict[str, Any] = {"document": document, "annotator": user, "created_at": at}
    rows: list[Model] = [Visit(**own, phrases=phrases, queue=Queue.REVIEW, skipped=number % SKIP_EVERY == 1)]
    for key in ((phrase, case) for phrase in phrases for case in CORE_CASES):
        targets = () if errs and key[1] == "ガ" else tuple(t for t in gold.get(key, ()) if not t.dangling)
        proposal = state.proposals.get(key)
        shown = proposal and {"targets": targets_to_json(proposal.targets), "confidence": 0.9, "model": "starter"}
        slot = {"phrase": key[0], "relation": key[1], "value": targets_to_json(targets), "shown": shown}
        rows.append(Judgement(**own, **slot, project_id=document.project_id, revision=1, key=f"key-{key[0]}"))
    if is_whole:
        rows.append(Completion(**own, layer_flags=Layer.CORE.value, key="finish"))
    if document.stage == Stage.SEALED:
        rows.append(Reading(document=document, annotator=user, layer_flags=Layer.CORE.value))
    return rows


def _comment(document: Document, author: User, reviewer: User, at: datetime, is_question: bool) -> Comment:
    comment = Comment(document=document, project_id=document.project_id, author=author, created_at=at, phrase=0)
    comment.relation, comment.text, comment.is_question = "ガ", "著者でよいですか。", is_question
    if is_question and at < timezone.now() - timedelta(1):
        comment.answer, comment.answered_by, comment.answered_at, comment.is_answer_read = "はい。", reviewer, at, True
    return comment


def _stamp_with_now(is_on: bool) -> None:
    for table in _STAMPED:
        table._meta.get_field("created_at").auto_now_add = is_on
