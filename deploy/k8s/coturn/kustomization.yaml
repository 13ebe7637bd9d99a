# A relay for the dev overlay, reached through `kubectl port-forward`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [coturn.yaml]
components: [../components/restricted]
labels:
  - pairs: {app.kubernetes.io/component: coturn}
    includeSelectors: true
configMapGenerator:
  - name: coturn
    files: [turnserver.conf]
patches:
  # The image marks turnserver with this capability, so it would not start without it.
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/securityContext/capabilities/add
        value: [NET_BIND_SERVICE]
