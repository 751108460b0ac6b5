"""Which two users are the readers of a document that is annotated twice. Callers lock the document first."""

from collections.abc import Iterable, Mapping

from django.contrib.auth.models import User

from annotation.accounts.access import get_role
from annotation.models import Document, Reading, Stage
from annotation.models.status import READERS
from pas_core.relations import NO_LAYERS, Layer


def claim_reading(document: Document, user: User) -> None:
    """Make `user` a reader if the document is sealed, and end their lease so that the other reader can be served."""
    if document.stage == Stage.SEALED:
        if document.readings.get_or_create(annotator=user)[1]:
            recount_readers([document.pk])
        Document.objects.filter(pk=document.pk, leased_to=user).update(leased_to=None, leased_until=None)


def reconcile_readings(document: Document, finished_layers: Mapping[int, Layer]) -> list[Reading]:
    """Update the readings to match `finished_layers`, which maps user ids to the layers that they have finished.

    A revert or its undo changes who has finished. In a sealed document, an unfinished reading of a deactivated user
    is deleted, and a finished user without a reading gets one, unless two other users have begun.
    """
    readings = list(document.readings.select_related("annotator"))
    for reading in readings:
        reading.layer_flags = finished_layers.get(reading.annotator_id, NO_LAYERS).value
        reading.save(update_fields=["layer_flags"])
    if document.stage != Stage.SEALED:
        return readings

    def delete_reading(reading: Reading) -> None:
        readings.remove(reading)
        reading.delete()

    for reading in list(readings):
        if not reading.layer_flags and get_role(reading.annotator, document.project_id) is None:
            delete_reading(reading)
    for user_id, layers in finished_layers.items():
        if layers and all(reading.annotator_id != user_id for reading in readings):
            if len(readings) == READERS and (unstarted := document.readings.unstarted().last()):
                delete_reading(unstarted)
            if len(readings) < READERS:
                readings.append(document.readings.create(annotator_id=user_id, layer_flags=layers.value))
    recount_readers([document.pk])
    return readings


def recount_readers(document_ids: Iterable[int]) -> None:
    Document.objects.filter(pk__in=document_ids).recount("readers", Reading.objects.all())
