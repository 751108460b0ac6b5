"""Reading settings from the environment. A value that makes no sense stops the start, and is never guessed at."""

import os
from urllib.parse import parse_qsl, urlencode, urlsplit


def flag(name: str) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value not in ("", "0", "false", "no", "1", "true", "yes"):
        raise SystemExit(f"{name} must be 1 or 0, not {value!r}")
    return value in ("1", "true", "yes")


def positive(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or not int(value):
        raise SystemExit(f"{name} must be a whole number above 0, not {value!r}")
    return int(value)


def read_redis_url(name: str) -> str:
    """Make a rediss:// URL verify the certificate and its host name, unless it says otherwise. kombu does not."""
    value = os.environ.get(name, "")
    url = urlsplit(value)
    if url.scheme != "rediss":
        return value
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true", **dict(parse_qsl(url.query))}
    if options["ssl_cert_reqs"] not in ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE"):
        raise SystemExit(
            f"ssl_cert_reqs in {name} must be required, optional or none, not {options['ssl_cert_reqs']!r}"
        )
    return url._replace(query=urlencode(options)).geturl()
