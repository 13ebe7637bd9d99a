# Everything, once, for kind or minikube.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: trickhall
resources: [../base, ../backup, ../postgres, ../nats, ../coturn]
images:
  - {name: trickhall, newTag: dev}
configMapGenerator:
  - name: trickhall
    behavior: merge
    literals:
      - TRICKHALL_PUBLIC_URL=http://localhost:7421
      - TRICKHALL_TURN_URLS=turn:127.0.0.1:3478?transport=tcp
patches:
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      {$patch: delete, apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: any}}
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/name=trickhall}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 50m}
