apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../template]
nameSuffix: -replay
labels:
  - pairs: {app.kubernetes.io/component: replay}
    includeSelectors: true
transformers: [../naming]
