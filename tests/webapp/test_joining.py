from datetime import timedelta

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.invitations import invite, invite_first_admin
from annotation.models import Invitation, Role

PASSWORD = "a long test passphrase"


def join(token, name):
    return Client().post(
        reverse("join", args=[token]), {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    )


def test_the_first_link_makes_one_admin_and_only_the_latest_link_works(transactional_db):
    earlier, token = invite_first_admin(), invite_first_admin()
    assert [join(t, name).status_code for t, name in ((earlier, "a"), (token, "b"), (token, "c"))] == [404, 302, 404]
    assert list(User.objects.values_list("username", "is_superuser")) == [("b", True)]
    assert invite_first_admin() is None


def test_an_invitation_gives_its_role_in_its_project_and_no_more(project, admin, signed_in):
    link = signed_in(admin).post(reverse("people", args=[project.pk]), {"role": Role.ANNOTATOR}).context["link"]
    assert not Invitation.objects.filter(token_hash=link.split("/")[-2]).exists()
    join(link.split("/")[-2], "new")
    member = project.memberships.get(user__username="new")
    assert (member.role, member.user.is_superuser) == (Role.ANNOTATOR, False)


def test_a_link_expires(project):
    token = invite(project, Role.ADMIN)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert join(token, "late").status_code == 404


def test_guessing_a_password_locks_the_name_out_from_that_address(transactional_db, settings):
    User.objects.create_user("someone", password=PASSWORD)

    def log_in(password, address="127.0.0.1"):
        data = {"username": "someone", "password": password}
        return Client().post(reverse("login"), data, REMOTE_ADDR=address).status_code

    for _ in range(settings.AXES_FAILURE_LIMIT):
        log_in("wrong")
    assert (log_in(PASSWORD), log_in(PASSWORD, "127.0.0.2")) == (429, 302)
