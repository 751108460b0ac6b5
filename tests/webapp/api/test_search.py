"""Search through the API, after each kind of change to the documents. It runs on FTS5 and on GIN."""

from tests.knp_samples import sentence
from tests.support import document, import_text, run_jobs


def test_search_follows_judgements_reverts_exclusions_undone_imports_and_purges(project, admin, annotator, signed_in):
    base_url, client = f"/api/v1/projects/{project.pk}", signed_in(admin)

    def post(path, body=None, sender=client):
        response = sender.post(f"{base_url}/{path}/", body, content_type="application/json")
        assert response.status_code < 300, response.text
        run_jobs()

    def search_names(**query):
        return [hit["name"] for hit in client.get(f"{base_url}/search/phrases/", query).json()["results"]]

    for name in ("a", "b", "c"):
        import_text(project, sentence(f"{name}-1"), f"{name}.knp")
    first, second, third = (document(project, name) for name in ("a", "b", "c"))
    assert search_names(text="猫が") == search_names(lemma="見る") == ["a", "b", "c"]

    changes = [{"phrase": 2, "relation": "ガ", "targets": [{"text": "著者"}]}]
    post(f"documents/{first.pk}/judge", {"key": "key", "changes": changes}, signed_in(annotator))
    assert search_names(lemma="見る", exophor="著者") == ["a"]
    post("reverts", {"annotator": "annotator", "since": project.created_at})
    assert search_names(exophor="著者") == []
    post(f"reverts/{project.reverts.get().pk}/undo")
    assert search_names(exophor="著者") == ["a"]

    post("documents/change", {"action": "exclude", "documents": [second.pk]})
    assert search_names(text="猫が") == ["a", "c"]
    post("documents/change", {"action": "include", "documents": [second.pk]})
    post(f"imports/{third.batch_id}/undo")
    assert search_names(text="猫が") == ["a", "b"]
    post("documents/purge", {"documents": [first.pk], "confirm": True})
    assert (search_names(text="猫が"), search_names(exophor="著者")) == (["b"], [])
