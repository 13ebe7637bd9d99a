# What the seven services have in common. Each service's folder makes a named copy of it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, scaling.yaml]
labels:
  - pairs: {app.kubernetes.io/name: trickhall}
    includeSelectors: true
