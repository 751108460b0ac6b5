"""The `tenioha` command."""

import os
import sys

from webapp.management.usage import format_usage


def main() -> None:
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        sys.stdout.write(format_usage())
        return
    # Overwrite it, because a shell that is used for another Django project often has its own value.
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    from django.core.management import execute_from_command_line

    from pas_core.tuning import tune_process

    tune_process()
    # Relation types are Japanese, and a pipe on Windows would get the system's code page.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        execute_from_command_line(["tenioha", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
