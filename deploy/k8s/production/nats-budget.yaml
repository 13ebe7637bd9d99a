apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nats
spec:
  selector: {matchLabels: {app.kubernetes.io/component: nats}}
  maxUnavailable: 1
