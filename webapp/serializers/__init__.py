"""Serializers that the API and the workbench share.

The class names are OpenAPI component names, and a class docstring would be published as the component's description.
"""
