from importlib import import_module

from django.apps import apps

from annotation.corpus.undoing import undo_import
from annotation.models import Document, ReleaseEntry
from annotation.models.splits import UNKNOWN_TEXT_KEY, ReservedText, TrainedText
from tests.annotation.corpus.test_splits import NAMES, get_training_names, join_documents, make_release, retrain
from tests.support import document, import_text


def test_an_upgrade_recovers_the_reserved_and_trained_texts_of_release_0_2(project, admin):
    import_text(project, join_documents(NAMES[:2]), "kept.knp")
    import_text(project, join_documents(NAMES[2:4]), "undone.knp")
    Document.objects.filter(name__in=["demo-01", "demo-03"]).update(is_evaluation=True)
    expected_splits = make_release(project, admin)
    retrain(project)
    evaluated, trained, removed = (document(project, name) for name in ("demo-01", "demo-02", "demo-04"))
    undo_import(removed.batch)
    ReservedText.objects.all().delete()
    TrainedText.objects.all().delete()
    ReleaseEntry.objects.update(text_key=UNKNOWN_TEXT_KEY)

    import_module("annotation.migrations.0006_text_values").fill_texts(apps, None)

    reserved = dict(project.reserved_texts.values_list("document_name", "text_key"))
    assert reserved == {"demo-01": evaluated.text_key, "demo-03": UNKNOWN_TEXT_KEY}
    assert ReleaseEntry.objects.get(name="demo-02").text_key == trained.text_key
    assert TrainedText.objects.get_document_ids(project, [trained.text_key]) == {trained.pk, removed.pk}
    assert TrainedText.objects.get_document_ids(project, [evaluated.text_key]) == {removed.pk}
    import_text(project, join_documents(NAMES[2:4]), "undone.knp")
    assert get_training_names(project) == ["demo-02", "demo-04"]
    assert make_release(project, admin, "v2") == expected_splits
