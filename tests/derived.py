"""Whatever a test did to a project, what is stored for speed still says what the rows say."""

from collections import Counter

from annotation.models import Census, Comment, Document, Import, ProposalSet, Reading, Suspect, Use

KIND = [field.attname for field in Census._meta.concrete_fields if field.name not in ("id", "is_sum")][:-3]


def check_derived_columns():
    documents = list(Document.objects.select_related("project").order_by("pk"))
    proposed = dict(ProposalSet.objects.values_list("pk", "layer_flags"))
    readers = Counter(Reading.objects.values_list("document", flat=True))
    suspects = Counter(Suspect.objects.filter(checked_by=None).values_list("document", flat=True))
    assert {each.pk for each in documents if each.has_comments} == {*Comment.objects.values_list("document", flat=True)}
    texts = set()
    for each in documents:
        text = each.project_id, each.text_key
        stored = each.layer_flags, each.proposed_flags, each.readers, each.open_suspects, each.is_repeat
        rows = each.project.layer_flags, proposed.get(each.pk, 0), readers[each.pk], suspects[each.pk], text in texts
        assert stored == rows, each.name
        if each.use != Use.EXCLUDED:
            texts.add(text)

    for column, of_document in (("documents", None), ("open_suspects", "open_suspects"), ("checksum", "pk")):
        difference = Counter()
        for row in Census.objects.filter(batch__in=Import.objects.all()).values_list(column, *KIND):
            difference[row[1:]] += row[0]
        for each in documents:
            difference[tuple(getattr(each, name) for name in KIND)] -= getattr(each, of_document) if of_document else 1
        assert not any(difference.values()), column
