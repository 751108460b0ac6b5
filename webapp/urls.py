from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language

from webapp.views import documents, exports, imports, jobs, people, projects, quality, versions

in_project = [
    path("", projects.overview, name="overview"),
    path("settings/", projects.change_settings, name="settings"),
    path("documents/", documents.list_documents, name="documents"),
    path("search/", documents.search_documents, name="search"),
    path("imports/", imports.imports, name="imports"),
    path("imports/<int:batch>/undo/", imports.undo, name="undo_import"),
    path("models/", versions.versions, name="versions"),
    path("models/retrain/", versions.retrain, name="retrain"),
    path("models/propose/", versions.propose, name="propose"),
    path("models/<int:number>/pin/", versions.pin, name="pin_version"),
    path("models/unpin/", versions.take_pin_off, name="unpin"),
    path("models/compare/", versions.compare, name="compare_versions"),
    path("mistakes/look/", quality.look_for_mistakes, name="look_for_mistakes"),
    path("exports/", exports.exports, name="exports"),
    path("exports/<int:job>/", exports.download, name="download"),
    path("jobs/<int:job>/cancel/", jobs.cancel, name="cancel_job"),
    path("people/", people.people, name="people"),
    path("people/<int:membership>/remove/", people.remove, name="remove_member"),
]

urlpatterns = [
    path("", projects.list_projects, name="projects"),
    path("projects/new/", projects.create, name="create_project"),
    path("projects/demo/", projects.demo, name="create_demo"),
    path("projects/<int:pk>/", include(in_project)),
    path("join/<str:token>/", people.join, name="join"),
    path("login/", auth.LoginView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", people.PasswordChange.as_view(), name="password"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("messages.js", JavaScriptCatalog.as_view(packages=["webapp"]), name="javascript-catalog"),
    path("", include("webapp.workbench.urls")),
]
