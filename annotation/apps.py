from collections.abc import Sequence

from django.apps import AppConfig
from django.apps import apps as global_apps
from django.apps.registry import Apps
from django.db.migrations import Migration
from django.db.models.signals import post_migrate, pre_migrate

from annotation.triggers import alters_census_columns, drop_census_triggers, install_triggers


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        pre_migrate.connect(_drop_affected_triggers, sender=self)
        post_migrate.connect(_install_triggers, sender=self)


def _drop_affected_triggers(plan: Sequence[tuple[Migration, bool]], **_: object) -> None:
    if any(alters_census_columns(migration) for migration, _is_backward in plan):
        drop_census_triggers()


def _install_triggers(apps: Apps = global_apps, **_: object) -> None:
    """The `flush` command sends post_migrate without `apps`."""
    install_triggers(apps)
