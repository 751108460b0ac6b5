"""Loading a page with the test client as a browser does."""

import html
import re


def load_page(client, url):
    """Return the response to a GET of `url`, after sending the POST with which the page refreshes a stale result."""
    response = client.get(url)
    if match := re.search(r'id="live" hx-post="([^"]+)"', response.text):
        assert client.post(html.unescape(match[1]), headers={"HX-Request": "true"}).status_code == 200
    return response
