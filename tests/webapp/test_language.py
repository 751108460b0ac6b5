"""The language button on pages that were reached by POST."""

import html
import re

import pytest
from django.urls import reverse

from tests.support import demo, document, import_text


@pytest.fixture
def browser(admin, signed_in):
    admin.is_superuser = True
    admin.save()
    return signed_in(admin)


def get_secret(page):
    return html.unescape(re.search(r'<input [^>]*class="link"[^>]* value="([^"]+)"', page.text)[1])


def press_language_button(browser, page):
    """Submit the fields that a browser associates with the language form."""
    fields = {"language": "ja", "next": html.unescape(re.search(r'name="next" value="([^"]*)"', page.text)[1])}
    if 'name="secret" form="language-form"' in page.text:
        fields["secret"] = get_secret(page)
    response = browser.post(reverse("set_language"), fields, follow=True)
    assert response.status_code == 200
    assert '<html lang="ja">' in response.text
    return response


@pytest.mark.parametrize(
    ("path", "fields", "expected_path"),
    [
        ("/accounts/{user}/reset/", {}, "/accounts/"),
        ("/projects/{project}/people/{membership}/reset/", {}, "/projects/{project}/people/"),
        ("/projects/{project}/people/", {"role": "annotator"}, "/projects/{project}/people/"),
        ("/tokens/", {"name": "script"}, "/tokens/"),
    ],
)
def test_a_one_time_secret_survives_the_language_switch(browser, project, annotator, path, fields, expected_path):
    ids = {"project": project.pk, "user": annotator.pk, "membership": annotator.memberships.get().pk}
    page = browser.post(path.format(**ids), fields)
    translated = press_language_button(browser, page)
    assert translated.request["PATH_INFO"] == expected_path.format(**ids)
    assert get_secret(translated) == get_secret(page) == get_secret(press_language_button(browser, translated))
    assert "no-store" in translated["Cache-Control"]
    assert get_secret(page) not in browser.get(expected_path.format(**ids)).text


def test_the_purge_preview_switches_to_its_filtered_list(browser, project):
    import_text(project, demo(1))
    page = browser.post(reverse("purge", args=[project.pk]) + "?name=demo", {"documents": [document(project).pk]})
    assert press_language_button(browser, page).redirect_chain[-1][0] == f"/projects/{project.pk}/documents/?name=demo"


def test_the_api_still_responds_with_405(browser, project):
    assert browser.get(f"/api/v1/projects/{project.pk}/models/retrain/").status_code == 405
