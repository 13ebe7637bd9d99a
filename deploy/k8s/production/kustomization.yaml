# An outside PostgreSQL, three NATS servers, TLS between them all, and a gateway.
# Put in your own image here, and your own names in settings.env and gateway.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: trickhall
resources:
  - ../base
  - ../backup
  - ../nats
  - gateway.yaml
  - direct.yaml
  - backend-tls.yaml
  - network-policies.yaml
  - nats-budget.yaml
images:
  - {name: trickhall, newName: registry.example.com/trickhall, newTag: 0.1.0}
replicas:
  - {name: nats, count: 3}
configMapGenerator:
  - name: trickhall
    behavior: merge
    envs: [settings.env]
  - name: nats
    behavior: merge
    files: [cluster.conf=nats-cluster.conf]
replacements:
  - source: {kind: HTTPRoute, name: web, fieldPath: spec.hostnames}
    targets: [{select: {kind: HTTPRoute, name: direct}, fieldPaths: [spec.hostnames]}]
patches:
  # Gateways choose HTTP/2 by ALPN. Traefik refuses `grpc` here, and `h2c` would mean no TLS.
  - target: {kind: Service, name: trickhall-(table|lobby|ranking|replay|ai|voice)}
    patch: |
      - {op: replace, path: /spec/ports/0/appProtocol, value: https}
      - {op: replace, path: /spec/ports/1/appProtocol, value: kubernetes.io/wss}
  - target: {kind: Service, name: trickhall-web}
    patch: |
      - {op: replace, path: /spec/ports/0/appProtocol, value: kubernetes.io/wss}
