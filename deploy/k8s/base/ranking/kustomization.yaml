apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../template]
nameSuffix: -ranking
labels:
  - pairs: {app.kubernetes.io/component: ranking}
    includeSelectors: true
transformers: [../naming]
