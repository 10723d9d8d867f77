"""Where to add units when there are several inputs."""
