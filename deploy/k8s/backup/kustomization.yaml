# Daily backups, and the journal that keeps a restore from undoing deletions and bans.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [backup.yaml]
components: [../components/restricted]
labels:
  - pairs: {app.kubernetes.io/name: trickhall-backup, app.kubernetes.io/component: backup}
    includeSelectors: true
