# An example of your own variation: an image, a host name, settings and both components.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: briefwire

resources: [../k8s]
components:
  - ../k8s/components/keda
  - ../k8s/components/prometheus-operator

images:
  - {name: briefwire, newName: your-registry/briefwire, newTag: 0.1.0}

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - BRIEFWIRE_MAX_ACTIVE_RUNS=64

patches:
  - target: {kind: Ingress, name: gateway}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: research.example.com}
      - {op: replace, path: /spec/tls/0/hosts/0, value: research.example.com}
