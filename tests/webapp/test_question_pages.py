from django.urls import reverse

from annotation.models import Comment, Role
from annotation.team.comments import add_comment, answer_question
from pas_core.errors import InputError
from tests.support import at_once, demo, document, import_text
from tests.team import member


def create_question(project, author):
    import_text(project, demo(1))
    return add_comment(document(project), author, (2, "ガ"), "誰？", "key", is_question=True)


def test_a_second_reviewer_sees_the_first_answer_and_keeps_their_draft(project, admin, annotator, signed_in):
    question = create_question(project, annotator)
    url, client = reverse("answer", args=[project.pk, question.pk]), signed_in(member(project, "second", Role.REVIEWER))
    signed_in(admin).post(url, {"answer": "first answer", "replaces": ""})
    response = client.post(url, {"answer": "second answer", "replaces": ""})
    assert (response.status_code, Comment.objects.get().answer) == (409, "first answer")
    assert 'name="replaces" value="first answer"' in response.text
    assert 'name="answer" value="second answer"' in response.text
    client.post(url, {"answer": "second answer", "replaces": "first answer"})
    assert Comment.objects.get().answer == "second answer"


def test_only_one_of_several_simultaneous_answers_is_accepted(project, annotator):
    create_question(project, annotator)
    reviewers = [member(project, f"reviewer-{index}", Role.REVIEWER) for index in range(4)]

    def try_answer(index):
        try:
            answer_question(Comment.objects.get(), reviewers[index], text := f"answer {index}")
        except InputError:
            return None
        return text

    assert list(filter(None, at_once(try_answer, 4))) == [Comment.objects.get().answer]
