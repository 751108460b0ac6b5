from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.document_loader import load_document_states
from annotation.errors import ConfirmationRequiredError
from annotation.models import Comment, Project, Role
from annotation.state import DocumentState
from annotation.team.comments import answer_question, mark_answers_read, questions_for
from pas_core import limits
from pas_core.slots import Targets
from webapp.views.access import Request, project_page, telling_errors, visible_project
from webapp.views.paging import page_of

PAGE = 25


def questions(request: Request, pk: int) -> HttpResponse:
    project = visible_project(request, pk)
    page = page_of(request, questions_for(request.user, project).by_urgency(request.user), PAGE)
    mark_answers_read(request.user, list(page))
    return _render_questions(request, project, list(page), page=page)


@require_POST
def answer(request: Request, pk: int, question: int) -> HttpResponse:
    """If another reviewer has answered since the page was loaded, show their answer and keep the submitted text."""
    project = visible_project(request, pk, Role.REVIEWER)
    found, text = get_object_or_404(questions_for(request.user, project), pk=question), request.POST.get("answer", "")
    with telling_errors(request):
        try:
            answer_question(found, request.user, text, request.POST.get("replaces", ""))
        except ConfirmationRequiredError as error:
            messages.error(request, str(error))
            response = _render_questions(request, project, [found], draft=text)
            response.status_code = 409
            return response
    return redirect("questions", pk)


def _render_questions(request: Request, project: Project, comments: list[Comment], **context: Any) -> HttpResponse:
    states = {
        state.document.pk: state for state in load_document_states(list({comment.document_id for comment in comments}))
    }
    rows = [_row(comment, states[comment.document_id]) for comment in comments]
    return project_page(request, project, "pages/questions.html", rows=rows, longest=limits.TYPED_CHARACTERS, **context)


def _row(
    question: Comment, state: DocumentState
) -> tuple[Comment, tuple[str, str, str], Targets | None, Targets | None]:
    """With its sentence, what the slot holds now, and what its author had judged when they asked.

    Neither value is given in a document where people see only their own work.
    """
    question.document = state.document
    around, slot = state.context(question.phrase), (question.phrase, question.relation)
    if state.document.is_private:
        return question, around, None, None
    own = [each for each in state.judgements if (each.slot, each.annotator_id) == (slot, question.author_id)]
    earlier = [each.targets for each in own if each.created_at <= question.created_at]
    return question, around, state.labels.get(*slot), earlier[-1] if earlier else None
