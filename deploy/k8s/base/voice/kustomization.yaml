apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../template]
nameSuffix: -voice
labels:
  - pairs: {app.kubernetes.io/component: voice}
    includeSelectors: true
transformers: [../naming]
