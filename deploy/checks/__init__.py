"""Checks of the image and the manifests, which `make deploy-check` runs."""
