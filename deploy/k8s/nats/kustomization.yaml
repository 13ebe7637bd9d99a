# One NATS server. The production overlay makes a cluster of it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [nats.yaml]
components: [../components/restricted]
configMapGenerator:
  - name: nats
    files: [nats.conf, cluster.conf]
