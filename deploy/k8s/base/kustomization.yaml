apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - network-policies.yaml
  - replicas.yaml
  - table
  - lobby
  - ranking
  - replay
  - ai
  - voice
  - web
components: [../components/restricted]
configMapGenerator:
  - name: trickhall
    envs: [settings.env]
