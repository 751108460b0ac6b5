"""Path and query parameters for the tests that request every URL."""

from functools import cache

from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator

# Maps the resource in a path to its key in the ids that `furnish` returns. Arbitrary ids would only produce 404.
ID_KEYS = {
    **{"accounts": "other", "members": "membership", "invitations": "invitation", "imports": "batch"},
    **{"releases": "release", "documents": "document", "comments": "question", "attempts": "attempt"},
    **{"reverts": "revert", "models": "version", "jobs": "job", "tokens": "token"},
}


@cache
def get_api_schema():
    return SchemaGenerator().get_schema(public=True)


def get_path_parameters(template, ids):
    resource = template.partition("/{id}")[0].rpartition("/")[2]
    project_id = ids["deleted"] if template.endswith("/undelete/") else ids["project"]
    values = {"project": project_id, "id": ids.get(ID_KEYS.get(resource)), "number": 0}
    return {name: value for name, value in values.items() if f"{{{name}}}" in template}


def filter_query(url, query):
    """Return `query` without the parameters that the API endpoint at `url` does not declare. Pages accept any."""
    if not url.startswith("/api/v1/") or (match := resolve(url)).url_name == "api-unknown":
        return query
    template = "/" + match.route.replace("<int:pk>", "{id}").replace("<int:", "{").replace(">", "}")
    parameters = get_api_schema()["paths"][template]["get"].get("parameters", [])
    names = {parameter["name"] for parameter in parameters if parameter["in"] == "query"}
    return {name: value for name, value in query.items() if name in names}
