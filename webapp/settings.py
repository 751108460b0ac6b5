"""Everything that a site changes comes from the environment: docs/running.md and deployment.md list the variables."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any

import dj_database_url
from django.utils.functional import lazy
from platformdirs import user_data_path

from webapp.data import secret_key
from webapp.environment import flag, positive, read_redis_url

PACKAGE = Path(__file__).parent
DATA = Path(os.environ.get("TENIOHA_DATA") or user_data_path("tenioha", appauthor=False)).expanduser().absolute()
REDIS_URL = read_redis_url("REDIS_URL")
TENIOHA_S3_BUCKET = os.environ.get("TENIOHA_S3_BUCKET", "")
TENIOHA_STARTER = Path(os.environ["TENIOHA_STARTER"]).absolute() if os.environ.get("TENIOHA_STARTER") else None
TENIOHA_ENCODER = os.environ.get("TENIOHA_ENCODER") or None
TENIOHA_STALE_SECONDS = positive("TENIOHA_STALE_SECONDS", 30)
TENIOHA_API_RATE = positive("TENIOHA_API_RATE", 12_000)  # a minute

DEBUG = False
# Lazy, so that a command that needs no database does not create the data folder.
SECRET_KEY = os.environ.get("TENIOHA_SECRET_KEY") or lazy(secret_key, str)()
TENIOHA_HOSTS = os.environ.get("TENIOHA_HOSTS", "").replace(",", " ").split()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *TENIOHA_HOSTS]
ROOT_URLCONF = "webapp.urls"

# Behind one proxy that ends TLS. Only then are the X-Forwarded headers believed.
TENIOHA_TLS = flag("TENIOHA_TLS")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = TENIOHA_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = TENIOHA_TLS
# No HSTS preload: it would let anyone put the domain on the browsers' built-in list, from which removal takes months.
SILENCED_SYSTEM_CHECKS = ["security.W021"]
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if TENIOHA_TLS else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if TENIOHA_TLS else None
SECURE_REDIRECT_EXEMPT = ["^health/$"]  # a probe comes from beside the server, not through the proxy

INSTALLED_APPS = [
    "webapp",
    "worker",
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django_htmx",
    "template_partials",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "webapp.middleware.RejectUnknownHost",
    "webapp.middleware.limit_size",
    "webapp.middleware.RedirectFromActionUrl",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "webapp.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.middleware.ReportConflicts",
    "axes.middleware.AxesMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # In a checkout they lie beside the package, and in a wheel inside it.
        "DIRS": [] if (PACKAGE / "templates").is_dir() else [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "template_partials.templatetags.partials",
                "webapp.filters",
            ],
        },
    }
]

_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA / "tenioha.sqlite3"}
if os.environ.get("DATABASE_URL"):
    _database = dict(dj_database_url.config())
if _database["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, a transaction that reads before it writes fails at once when another is writing.
    _database["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"}
elif _database["ENGINE"].endswith("postgresql"):
    _database["OPTIONS"] = {"connect_timeout": 10, **_database.get("OPTIONS", {})}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES = {
    "default": {"BACKEND": "webapp.data.Storage", "OPTIONS": {"location": DATA / "files", "allow_overwrite": True}},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if TENIOHA_S3_BUCKET:
    # boto3 reads the keys, the region and the endpoint from its own AWS_ variables.
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": TENIOHA_S3_BUCKET, "location": "tenioha", "max_memory_size": 2**24},
    }
FILE_UPLOAD_PERMISSIONS = 0o600
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so there is no collectstatic step
UPLOAD_BYTES = 2**30
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 2**20  # of a request that is not an upload
DATA_UPLOAD_MAX_NUMBER_FILES = 500

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "projects"
# Cookies ignore the port, so the default names would clash with any other Django site on localhost.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "tenioha_session", "tenioha_csrf"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "webapp.middleware.client_address"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "webapp.api.protocol.BearerToken",
        "rest_framework.authentication.SessionAuthentication",  # for the API's browser
    ],
    "DEFAULT_PERMISSION_CLASSES": ["webapp.permissions.DenyAll"],
    "DEFAULT_THROTTLE_CLASSES": ["webapp.api.throttling.AccountRate"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "webapp.api.protocol.Pages",
    "DEFAULT_SCHEMA_CLASS": "webapp.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "webapp.api.errors.handle_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tenioha",
    "DESCRIPTION": "Send a token from the page “API tokens” as `Authorization: Bearer TOKEN`. "
    "Long work answers 202 with a job: ask for its `url` until `is_active` is false.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    # Replaces the default hook, so that enumerations stay inline and need no component names.
    "POSTPROCESSING_HOOKS": ["webapp.api.schema.forbid_additional_properties"],
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "日本語")]
LOCALE_PATHS = [PACKAGE / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {name: {"level": "ERROR"} for name in ("django.request", "waitress.queue", "axes")},
}
