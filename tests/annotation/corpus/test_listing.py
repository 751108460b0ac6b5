from django.test import Client

from annotation.corpus.listing import Listing, Show
from annotation.corpus.managing import Action
from annotation.models import Census, Document
from annotation.review.finishing import flag_unfit
from pas_core.knp.marks import Rels
from pas_core.relations import ALL_LAYERS
from tests.support import at_once, demo, document, import_text
from tests.team import change, finish
from tests.webapp.furnished import furnish


def names(listing):
    found = [each.name for each in listing[0:100]]
    assert len(found) == listing.count()
    return found


def test_each_filter_counts_what_it_lists(project, admin):
    furnish(project, admin)
    change(project, Action.ASSIGN, "demo-05", people=[admin])
    flag_unfit(document(project, "demo-06"), admin, "garbled")
    assert {show: [name[-1] for name in names(Listing(project, admin, show=show))] for show in ["", *Show.values]} == {
        **{show: [] for show in Show.values},
        "": list("13456"),
        "untouched": list("45"),
        "disputed": ["3"],
        "complete": ["1"],
        "double": list("34"),
        "unassigned": ["4"],
        "commented": ["1"],
        "unfit": ["6"],
        "practice": ["2"],
    }
    assert (
        names(Listing(project, admin, name="emo-05")) == names(Listing(project, admin, assignee="admin")) == ["demo-05"]
    )
    assert names(Listing(project, admin, name="5")) == ["demo-05"]
    assert names(Listing(project, admin, name="demo-07")) == names(Listing(project, admin, assignee="nobody")) == []


def test_another_layer_makes_finished_documents_unfinished(project, admin):
    import_text(project, demo(2), rels=Rels.IGNORE)
    finish(project, admin)
    assert names(Listing(project, admin, show="complete")) == ["demo-01"]
    project.layer_flags = ALL_LAYERS.value
    project.save()
    assert (names(Listing(project, admin, show="complete")), names(Listing(project, admin, show="started"))) == (
        [],
        ["demo-01"],
    )


def test_following_the_next_links_gives_every_document_once(project, admin):
    import_text(project, demo())
    (client := Client()).force_login(admin)
    address, seen = f"/api/v1/projects/{project.pk}/documents/?page_size=6", []
    while address:
        page = client.get(address).json()
        seen += [row["name"] for row in page["results"]]
        address = page["next"]
    assert seen == [f"demo-{number:02}" for number in range(1, 21)]
    assert [row["name"] for row in client.get(page["previous"]).json()["results"]] == seen[12:18]
    second = client.get(f"/api/v1/projects/{project.pk}/documents/?page_size=6").json()["next"]
    assert [row["name"] for row in client.get(second.replace("page=2", "page=4")).json()["results"]] == seen[18:]


def test_folding_the_census_while_documents_change_loses_no_count(project):
    import_text(project, demo())

    def work(number):
        for turn in range(10):
            Document.objects.filter(name=f"demo-{number + 1:02}").update(complete_flags=turn % 2 * number % 2)
            Census.objects.fold()

    at_once(work, 4)
    Census.objects.fold()
    assert Census.objects.of(project).by_progress() == {
        "complete": 18,
        "untouched": 2,
        "disputed": 0,
        "started": 0,
        "unfit": 0,
    }
    assert not Census.objects.filter(is_sum=False).exists()
