apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../template]
nameSuffix: -lobby
labels:
  - pairs: {app.kubernetes.io/component: lobby}
    includeSelectors: true
transformers: [../naming]
patches:
  - target: {kind: Deployment}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value:
          requests: {cpu: 250m, memory: 384Mi}
          limits: {cpu: "2", memory: 1536Mi}
      # For TRICKHALL_OIDC_PROVIDERS, whose file holds clients' secrets.
      - op: add
        path: /spec/template/spec/volumes/-
        value:
          name: providers
          secret: {secretName: trickhall-providers, optional: true, defaultMode: 0440}
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: providers, mountPath: /etc/providers, readOnly: true}
