"""The files that `scripts/generate` writes, and what each should hold."""

from pathlib import Path

import yaml

from scripts import asyncapi

ROOT = Path(__file__).resolve().parent.parent


def operator_rules() -> dict:
    return {
        "apiVersion": "monitoring.coreos.com/v1",
        "kind": "PrometheusRule",
        "metadata": {"name": "briefwire", "namespace": "briefwire"},
        "spec": yaml.safe_load((ROOT / "deploy/prometheus/rules.yml").read_text()),
    }


GENERATED = {
    "schemas/asyncapi.yaml": asyncapi.document,
    "deploy/k8s/components/prometheus-operator/rules.yaml": operator_rules,
}

if __name__ == "__main__":
    for path, make in GENERATED.items():
        text = yaml.safe_dump(make(), sort_keys=False, allow_unicode=True, width=100)
        (ROOT / path).write_text(f"# Written by scripts/generate. Do not edit.\n{text}")
