from annotation.models.census import Census
from annotation.models.comments import Comment
from annotation.models.documents import Document, DocumentText, Import, SearchTerms
from annotation.models.jobs import Job, Worker
from annotation.models.judgements import Completion, Judgement, Line, Revert
from annotation.models.people import ApiToken, Invitation, Membership
from annotation.models.projects import Project, Role
from annotation.models.quality import Measurement, Suspect
from annotation.models.releases import Release, ReleaseEntry, Split
from annotation.models.status import Pool, Progress, Stage, Use
from annotation.models.syntax import SyntaxEdit
from annotation.models.team import Activity, Attempt, Reading
from annotation.models.versions import ModelVersion, ProposalSet
from annotation.models.visits import Queue, Visit

__all__ = [
    "Activity",
    "ApiToken",
    "Attempt",
    "Census",
    "Comment",
    "Completion",
    "Document",
    "DocumentText",
    "Import",
    "Invitation",
    "Job",
    "Judgement",
    "Line",
    "Measurement",
    "Membership",
    "ModelVersion",
    "Pool",
    "Progress",
    "Project",
    "ProposalSet",
    "Queue",
    "Reading",
    "Release",
    "ReleaseEntry",
    "Revert",
    "Role",
    "SearchTerms",
    "Split",
    "Stage",
    "Suspect",
    "SyntaxEdit",
    "Use",
    "Visit",
    "Worker",
]
