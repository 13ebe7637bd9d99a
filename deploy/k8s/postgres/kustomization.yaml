# A database for the dev overlay. It has no replica and no backup.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [postgres.yaml]
components: [../components/restricted]
patches:
  # The image's own user, which is the only one that PostgreSQL can look up there.
  - target: {kind: StatefulSet}
    patch: |
      - {op: replace, path: /spec/template/spec/securityContext/runAsUser, value: 999}
