apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../template]
nameSuffix: -web
labels:
  - pairs: {app.kubernetes.io/component: web}
    includeSelectors: true
transformers: [../naming]
patches:
  # It mostly serves files, and has room to carry every browser while the route `direct` is off.
  - target: {kind: Deployment}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value:
          requests: {cpu: 100m, memory: 128Mi}
          limits: {cpu: "2", memory: 2Gi}
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - {op: replace, path: /spec/maxReplicas, value: 12}
  - target: {kind: Service}
    patch: |
      - {op: remove, path: /spec/ports/0}
