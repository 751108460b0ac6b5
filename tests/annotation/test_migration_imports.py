import ast
import sys
from pathlib import Path

from annotation import migrations


def list_imported_packages(path):
    packages = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            packages.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            packages.add("." if node.level else node.module.partition(".")[0])
    return packages


def test_migrations_import_only_django_and_the_standard_library():
    """Project code changes, and a migration must keep doing what it did when it was released."""
    paths = list(Path(migrations.__file__).parent.glob("0*.py"))
    packages = {(path.name, package) for path in paths for package in list_imported_packages(path)}
    assert ("0003_derived_values.py", "django") in packages
    assert {
        (name, package) for name, package in packages if package not in {"django", *sys.stdlib_module_names}
    } == set()
