apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../template]
nameSuffix: -web
labels:
  - pairs: {app.kubernetes.io/component: web}
    includeSelectors: true
transformers: [../naming]
patches:
  - target: {kind: Deployment}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value:
          requests: {cpu: 500m, memory: 640Mi}
          limits: {cpu: "2", memory: 2Gi}
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - {op: replace, path: /spec/maxReplicas, value: 12}
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/ports/-
        value: {name: http, containerPort: 7421}
  - target: {kind: Service}
    patch: |
      - op: replace
        path: /spec/ports/0
        value: {name: http, port: 7421, targetPort: http, appProtocol: kubernetes.io/ws}
