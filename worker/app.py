from celery import Celery
from django.conf import settings

from annotation.models.jobs import SHORT

app = Celery("tenioha", include=["worker.tasks"])
app.conf.update(
    task_ignore_result=True,
    task_default_queue=SHORT,
    task_publish_retry=False,  # nobody should wait for a broker that is down: `jobs.recover` rings again
    worker_pool="solo",  # torch does not survive a fork
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf["broker_url"] = settings.REDIS_URL
    app.conf.broker_transport_options = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5}
else:
    messages = settings.DATA / "broker" / "messages"
    messages.mkdir(parents=True, exist_ok=True)
    app.conf["broker_url"] = "filesystem://localhost"
    app.conf.broker_transport = "worker.transport:Transport"
    app.conf.broker_transport_options = {
        "data_folder_in": str(messages),
        "data_folder_out": str(messages),
        "control_folder": str(messages.with_name("control")),
        "polling_interval": 0.1,
    }
