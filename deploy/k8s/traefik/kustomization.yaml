# The production overlay, behind Traefik 3.6 or newer, installed by Helm with values.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../production]
patches:
  # A listener's port must be an entry point's own, which the chart's Service shows as 80 or 443.
  - target: {kind: Gateway}
    patch: |
      - {op: replace, path: /spec/gatewayClassName, value: traefik}
      - {op: replace, path: /spec/listeners/0/port, value: 8000}
      - {op: replace, path: /spec/listeners/1/port, value: 8443}
