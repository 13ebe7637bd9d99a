# Tells a copy of the template which service to run, and gives it the Secret of its own name.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: naming
replacements:
  - source: {kind: Deployment, fieldPath: "metadata.labels.[app.kubernetes.io/component]"}
    targets:
      - select: {kind: Deployment}
        fieldPaths: [spec.template.spec.containers.0.args.1]
  - source: {kind: Deployment, fieldPath: metadata.name}
    targets:
      - select: {kind: Deployment}
        fieldPaths:
          - spec.template.spec.containers.0.env.*.valueFrom.secretKeyRef.name
          - spec.template.spec.volumes.[name=secrets].secret.secretName
