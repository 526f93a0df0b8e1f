"""From YAML to cases."""
