from typing import Any

from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation.operations.files import take_storage
from webapp.management.upgrade_copies import copy_before_upgrade, finish_upgrade


class Command(migrate.Command):
    """Django's command, which first copies a SQLite database that it is about to change."""

    def handle(self, *args: Any, **options: Any) -> None:
        executor = MigrationExecutor(connection)
        leaf_nodes = executor.loader.graph.leaf_nodes()
        is_new = not any(app == "annotation" for app, _ in executor.loader.applied_migrations)
        is_look = options["plan"] or options["check_unapplied"]
        changes = options["migration_name"] or executor.migration_plan(leaf_nodes)
        needs_copy = connection.vendor == "sqlite" and changes and not is_new and not is_look
        if needs_copy:
            copy = copy_before_upgrade(repr(options["migration_name"] or leaf_nodes))
            self.stderr.write(f"The database is about to change. A copy of it is in {copy}.", str)
        super().handle(*args, **options)
        if needs_copy:
            finish_upgrade()
        if is_new and not is_look:
            take_storage()
