from django.http import HttpResponse

from annotation.search.phrases import Query, search
from pas_core.relations import EXOPHORS, RELATIONS
from webapp.forms.documents import SearchForm
from webapp.views.access import Request, project_page, visible_project


def search_documents(request: Request, pk: int) -> HttpResponse:
    project = visible_project(request, pk)
    form = SearchForm(request.GET)
    hits = after = None
    if form.is_valid():
        data = form.cleaned_data
        query = Query(text=data["text"], lemma=data["lemma"], relation=data["relation"], exophor=data["exophor"])
        if any(query):
            hits, after = search(project, query, data["after"] or 0)
    relations = [*(relation for layer in RELATIONS.values() for relation in layer), *project.own_relations]
    return project_page(
        request, project, "pages/search.html", form=form, hits=hits, after=after, relations=relations, exophors=EXOPHORS
    )
