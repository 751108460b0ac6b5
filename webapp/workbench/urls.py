from django.urls import path

from annotation.models import Queue
from webapp.workbench import notes, pages, syntax, writes

urlpatterns = [
    *(path(f"projects/<int:pk>/{name}/", pages.from_queue, {"name": name}, name=name.value) for name in Queue),
    *(
        path(f"projects/<int:pk>/{name}/next/", pages.next_sheet, {"name": name}, name=url_name)
        for name, url_name in pages.NEXT.items()
    ),
    path("projects/<int:pk>/review/skipped/", pages.serve_skipped, name="serve_skipped"),
    path("documents/<int:pk>/", pages.whole_document, name="document"),
    path("workbench/sheet/", pages.one_sheet, name="sheet"),
    path("workbench/notes/", notes.show_notes, name="notes"),
    path("workbench/finishing-advice/", notes.show_finishing_advice, name="finishing_advice"),
    path("workbench/history/", notes.show_history, name="history"),
    path("workbench/precedents/", notes.show_precedents, name="precedents"),
    path("workbench/waiting/", notes.show_proposal_progress, name="awaited_proposals"),
    path("workbench/syntax/", syntax.show_or_edit_sentence, name="syntax"),
    path("workbench/conjugations/", syntax.list_conjugations, name="conjugations"),
    path("workbench/writes/", writes.save_writes, name="writes"),
]
