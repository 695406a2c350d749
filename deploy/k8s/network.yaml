# The fetcher opens whatever address a search returns. Its own guard refuses private ones, and this
# holds even if a page takes the process over.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fetcher
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: fetcher}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: nats}
      ports:
        - {port: 4222, protocol: TCP}
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
          podSelector:
            matchLabels: {k8s-app: kube-dns}
      ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 0.0.0.0/8
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 127.0.0.0/8
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 224.0.0.0/3
        - ipBlock: {cidr: "2000::/3"}
      ports:
        - {port: 1, endPort: 65535, protocol: TCP}
---
# The monitoring port asks for no password, so it is closed to all but the node's probes.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: nats}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {port: 4222, protocol: TCP}
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: nats}
      ports:
        - {port: 6222, protocol: TCP}
