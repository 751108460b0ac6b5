"""Whether Redis and S3 answer. A folder that stands in for either is taken to be there."""

from functools import lru_cache
from typing import Any

from django.conf import settings

PATIENCE_SECONDS = 2


def broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    from kombu import Connection  # slow to import, and most commands never need it
    from kombu.exceptions import OperationalError

    options = {"socket_connect_timeout": PATIENCE_SECONDS, "socket_timeout": PATIENCE_SECONDS}
    with Connection(settings.REDIS_URL, transport_options=options) as broker:
        try:
            broker.ensure_connection(max_retries=0)
        except OperationalError:
            return False
    return True


def storage_answers() -> bool:
    if not (bucket := settings.TENIOHA_S3_BUCKET):
        return True
    from botocore.exceptions import BotoCoreError, ClientError  # it comes only with the `server` extra

    try:
        _impatient_s3(bucket).list_objects(Bucket=bucket, Prefix="tenioha/", MaxKeys=1)
    except (BotoCoreError, ClientError):
        return False
    return True


@lru_cache(maxsize=1)
def _impatient_s3(bucket: str) -> Any:
    """The storage's own client would wait for minutes."""
    from botocore.config import Config
    from storages.backends.s3 import S3Storage

    config = Config(connect_timeout=PATIENCE_SECONDS, read_timeout=PATIENCE_SECONDS, retries={"total_max_attempts": 1})
    return S3Storage(bucket_name=bucket, client_config=config).connection.meta.client
