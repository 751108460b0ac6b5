from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.job_payloads import PAYLOAD_CLASS_BY_KIND, JobPayload
from annotation.models.projects import Project

# Short jobs have a queue of their own, so that an import or a download never waits behind a model.
SHORT, MODEL = QUEUES = ("short", "model")


class Job(models.Model):
    class Kind(models.TextChoices):
        IMPORT = "import", _("Import")
        EXPORT = "export", _("Export")
        PROPOSE = "propose", _("Proposing")
        TRAIN = "train", _("Retraining")
        COMPARE = "compare", _("Comparing")
        CHECK = "check", _("Looking for mistakes")
        MEASURE = "measure", _("Measuring")
        AGREEMENT = "agreement", _("Measuring agreement")
        RELEASE = "release", _("Making a release")
        REVERT = "revert", _("Reverting")
        SCORE = "score", _("Scoring the models")

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    MODEL_KINDS = (Kind.PROPOSE, Kind.TRAIN, Kind.COMPARE, Kind.CHECK, Kind.SCORE)
    ACTIVE = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    params = models.JSONField(default=dict)  # see annotation.job_payloads
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    stage = models.CharField(max_length=200, blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    attempt = models.PositiveIntegerField(default=0)  # the fence: only the latest attempt may write
    part = models.PositiveSmallIntegerField(default=0)  # above 0, it lends another worker to the job of its kind
    claimed = models.JSONField(default=list)  # while it runs, the documents that the other parts leave to it
    needs_model = models.BooleanField(default=False)  # it goes to the workers that hold torch and the encoder
    worker = models.CharField(max_length=300, blank=True)  # the name of the one that took it last
    is_command = models.BooleanField(default=False)  # run by a command in its own process, and never by a worker
    heartbeat = models.DateTimeField(auto_now_add=True)  # while queued, when the broker was last rung
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind", "part"], condition=Q(state="running"), name="one_running_job"
            )
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="jobs_in_order"),
            models.Index(fields=["project", "kind", "id"], name="jobs_by_kind"),
            models.Index(fields=["project", "state", "kind", "id"], name="jobs_by_state"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def payload(self) -> JobPayload:
        return PAYLOAD_CLASS_BY_KIND[self.kind].from_json(self.params)

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def queue(self) -> str:
        return MODEL if self.needs_model else SHORT


class Worker(models.Model):
    """Each worker writes its row every few seconds. One that falls silent counts as gone."""

    name = models.CharField(max_length=300, unique=True)  # host and process id
    queues = models.JSONField()
    started_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class CompactionRequest(models.Model):
    """Deleted text may still be in the SQLite files. See annotation.operations.compaction."""

    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"compaction request {self.pk}"
