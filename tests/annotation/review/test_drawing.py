import pytest

from annotation.models import Document, Queue
from annotation.review.drawing import draw_more_evaluation
from annotation.review.serving import serve
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from tests.support import demo, import_text, run_jobs, set_slot
from tests.team import exophor


def test_only_documents_that_no_model_learned_from_and_no_queue_served_are_drawn(project, annotator):
    import_text(project, demo(1), "labelled.knp", rels=Rels.PARTIAL)
    import_text(project, demo(8).removeprefix(demo(1)), rels=Rels.IGNORE)
    import_text(project, demo(1).replace("demo-", "copy-"), "copy.knp", rels=Rels.IGNORE)
    set_slot(project, annotator, "demo-02", 2, "ガ", exophor("著者"))
    run_jobs()
    served = serve(project, annotator, Queue.REVIEW, []).state.document.name
    untouched = {f"demo-{number:02}" for number in range(3, 9)} - {served}

    assert draw_more_evaluation(project, 2) + draw_more_evaluation(project, 100) == len(untouched)
    drawn = Document.objects.filter(is_evaluation=True)
    assert set(drawn.values_list("name", flat=True)) == untouched
    assert drawn.filter(is_blind=True).count() == len(untouched)
    with pytest.raises(InputError, match="No document is left"):
        draw_more_evaluation(project, 1)
