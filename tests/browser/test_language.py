from playwright.sync_api import expect


def test_a_password_link_stays_on_screen_and_works_after_the_language_is_switched(page, site, open_page):
    script = "from django.contrib.auth.models import User; User.objects.create_user('annotator')"
    site.command("shell", "--no-imports", "-c", script)
    page.goto(f"{site.url}/accounts/")
    page.click("form[action$='/reset/'] button")
    link = page.input_value("input.link")
    for button, language in (("日本語", "ja"), ("English", "en")):
        page.get_by_role("button", name=button).click()
        expect(page.locator("html")).to_have_attribute("lang", language)
        expect(page.locator("input.link")).to_have_value(link)
    page.reload()
    expect(page.locator("input.link")).to_have_count(0)
    recipient = open_page()
    recipient.goto(link)
    recipient.get_by_role("button", name="日本語").click()
    expect(recipient.locator("html")).to_have_attribute("lang", "ja")
    expect(recipient.locator("[type=password]")).to_have_count(2)
