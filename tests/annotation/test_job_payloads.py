import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation import job_payloads as payloads
from annotation.models import Job
from annotation.review.measuring import measure_if_stale
from pas_core.knp.marks import Rels
from pas_core.text.cutting import Unit
from tests.support import demo, import_text, run_jobs

STORED_FORMS = [
    (
        payloads.ImportPayload(
            source="a.txt",
            uploads=(payloads.StoredUpload("a.txt", "uploads/1"),),
            rels=Rels.GOLD,
            encoding="cp932",
            skip_conflicts=True,
            ignore_splits=True,
            text_column="body",
            document_unit=Unit.LINE,
            pasted_text="猫。",
            pasted_text_name="a",
        ),
        {
            "source": "a.txt",
            "files": [["a.txt", "uploads/1"]],
            "rels": "gold",
            "encoding": "cp932",
            "skip_conflicts": True,
            "ignore_splits": True,
            "column": "body",
            "unit": "line",
            "text": "猫。",
            "text_name": "a",
        },
    ),
    (payloads.ExportPayload("partial"), {"form": "partial"}),
    (payloads.ProposePayload(), {}),
    (payloads.TrainPayload(), {}),
    (payloads.CheckPayload(), {}),
    (payloads.ComparePayload((0, 2)), {"numbers": [0, 2]}),
    (payloads.MeasurePayload(("scope", "progress")), {"basis": ["scope", "progress"]}),
    (payloads.AgreementPayload("7 0"), {"basis": "7 0"}),
    (payloads.ScorePayload("1 2", (0, 1)), {"basis": "1 2", "numbers": [0, 1]}),
    (payloads.ReleasePayload("v1", "Notes", True), {"name": "v1", "notes": "Notes", "extend_splits": True}),
    (payloads.RevertPayload(3), {"revert": 3}),
]


def test_every_job_kind_has_a_payload_class_and_a_pinned_stored_form():
    assert payloads.PAYLOAD_CLASS_BY_KIND.keys() == {*Job.Kind.values} == {payload.kind for payload, _ in STORED_FORMS}


@pytest.mark.parametrize(("payload", "params"), STORED_FORMS, ids=[payload.kind for payload, _ in STORED_FORMS])
def test_a_payload_is_stored_with_its_pinned_keys_and_parsed_back(payload, params):
    assert payload.to_json() == params
    assert Job(kind=payload.kind, params=params).payload == payload


@pytest.mark.parametrize("text_params", [{}, {"column": "text", "unit": "file"}], ids=["knp only", "with text"])
def test_an_import_that_an_earlier_release_enqueued_runs(project, text_params):
    storage_path = default_storage.save("uploads/earlier", ContentFile(demo(2).encode()))
    params = {"files": [["a.knp", storage_path]], "rels": None, "skip_conflicts": False, "encoding": "utf-8"}
    job = project.jobs.create(kind=Job.Kind.IMPORT, params=params | text_params)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.result["source"], job.result["added"]) == (Job.State.DONE, "a.knp", 2)
    assert not default_storage.exists(storage_path)


def test_a_measurement_job_of_an_earlier_release_runs_and_does_not_block_the_next(project):
    import_text(project, demo(2))
    run_jobs()
    job = project.jobs.create(kind=Job.Kind.MEASURE, params={"basis": "2 0 1 90.0"})
    run_jobs()
    job.refresh_from_db()
    assert job.state == Job.State.DONE
    project.measurements.all().delete()
    measure_if_stale(project)
    run_jobs()
    assert project.measurements.count() == 1
