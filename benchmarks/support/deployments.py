"""What the Compose file and the manifests say to run, as their own tools render it."""

import functools
import json
import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
OWN_ENVIRONMENT = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
# They begin as a number would, which nats-server's parser must not be left to guess at.
PASSWORDS = {
    "NATS_PASSWORD": "12e4" + "ab" * 14,
    "NATS_ROUTE_PASSWORD": "7" + "c" * 31,
    "BRIEFWIRE_API_TOKEN": "d" * 64,
    "SEARXNG_SECRET": "e" * 64,
}


@dataclass
class Container:
    name: str
    command: list[str]
    env: dict[str, str]
    probes: list[str] = field(default_factory=list)
    """The URLs that the platform asks for, as seen from inside."""
    files: dict[str, str] = field(default_factory=dict)


@dataclass
class Stack:
    nats: list[Container]
    services: list[Container]
    jobs: list[Container] = field(default_factory=list)


@functools.cache
def tool(name):
    found = subprocess.run([ROOT / "scripts/deploy-tool", name], capture_output=True, text=True)
    if found.returncode:
        pytest.skip(found.stderr.strip())
    return found.stdout.strip()


def entrypoint():
    return json.loads(re.search(r"ENTRYPOINT (.*)", (ROOT / "Dockerfile").read_text())[1])


def compose_services(values):
    """`values` stand for `.env`."""
    command = [tool("docker-compose"), "--env-file", ".env.example", "--profile", "monitoring"]
    env = OWN_ENVIRONMENT | PASSWORDS | values
    rendered = subprocess.check_output([*command, "config", "--format", "json"], cwd=ROOT, env=env)
    return json.loads(rendered)["services"]


def from_compose(values):
    stack = Stack([], [])
    for name, service in compose_services(values).items():
        container = Container(
            name,
            service.get("command") or [],
            {key: v for key, v in service.get("environment", {}).items() if v is not None},
            re.findall(r"http://[^' ]+", " ".join(service["healthcheck"]["test"])),
        )
        if name == "nats":
            binds = [volume for volume in service["volumes"] if volume["type"] == "bind"]
            container.files = {bind["target"]: Path(bind["source"]).read_text() for bind in binds}
            stack.nats.append(container)
        elif service["image"].startswith("briefwire:"):
            container.command = entrypoint() + container.command
            stack.services.append(container)
    return stack


@functools.cache
def manifests(folder="deploy/k8s"):
    built = subprocess.check_output([tool("kustomize"), "build", ROOT / folder])
    return list(yaml.safe_load_all(built))


def of_kind(kind, folder="deploy/k8s"):
    return {one["metadata"]["name"]: one for one in manifests(folder) if one["kind"] == kind}


def pod_template(workload):
    return workload["spec"].get("jobTemplate", workload)["spec"]["template"]


def from_manifests(settings, secret=None, model=None):
    """`settings` are added to that ConfigMap; the others are the two Secrets."""
    stores = {
        name: one["data"] | (settings if name.startswith("settings") else {})
        for name, one in of_kind("ConfigMap").items()
    }
    stores |= {"briefwire": PASSWORDS | (secret or {}), "briefwire-model": model or {}}
    nats = of_kind("StatefulSet")["nats"]
    return Stack(
        [_pod(f"nats-{n}", nats, stores) for n in range(nats["spec"]["replicas"])],
        [_pod(name, one, stores) for name, one in of_kind("Deployment").items()],
        [_pod(name, one, stores) for name, one in of_kind("CronJob").items()],
    )


def _pod(name, workload, stores):
    pod = pod_template(workload)["spec"]
    (spec,) = pod["containers"]
    env = _environment(name, spec, stores)
    default = entrypoint() if spec["image"].startswith("briefwire:") else []
    words = spec.get("command", default) + spec.get("args", [])
    ports = {port["name"]: port["containerPort"] for port in spec.get("ports", ())}
    asks = [probe["httpGet"] for key, probe in spec.items() if key.endswith("Probe")]
    mounts = {mount["name"]: mount["mountPath"] for mount in spec.get("volumeMounts", ())}
    return Container(
        name,
        [_expanded(word, env) for word in words],
        env,
        [f"http://127.0.0.1:{ports[ask['port']]}{ask['path']}" for ask in asks],
        {
            f"{mounts[volume['name']]}/{file}": text
            for volume in pod.get("volumes", ())
            if "configMap" in volume
            for file, text in stores[volume["configMap"]["name"]].items()
        },
    )


def _environment(pod, spec, stores):
    env = {}
    for source in spec.get("envFrom", ()):
        env |= stores[(source.get("configMapRef") or source["secretRef"])["name"]]
    for variable in spec["env"]:
        if "value" in variable:
            env[variable["name"]] = _expanded(variable["value"], env)
        elif not (ref := variable["valueFrom"].get("secretKeyRef")):
            env[variable["name"]] = pod
        elif ref["key"] in stores[ref["name"]] or not ref.get("optional"):
            env[variable["name"]] = stores[ref["name"]][ref["key"]]
    return env


def _expanded(text, env):
    """As the kubelet does it: only from the variables that came before."""
    return re.sub(r"\$\((\w+)\)", lambda name: env[name[1]], text)
