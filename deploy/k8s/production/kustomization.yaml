# An outside PostgreSQL, three NATS servers, TLS between them all, and a gateway.
# Put in your own image here, and your own names in settings.env and gateway.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: trickhall
resources: [../base, ../nats, gateway.yaml, network-policies.yaml, nats-budget.yaml]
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
patches:
  - target: {kind: Service, name: trickhall-web}
    patch: |
      - {op: replace, path: /spec/ports/0/appProtocol, value: kubernetes.io/wss}
