apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: trickhall
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: trickhall}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 500m}
  behavior:
    # A replica that goes makes its clients connect again, so they go seldom and one at a time.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies: [{type: Pods, value: 1, periodSeconds: 120}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: trickhall
spec:
  selector: {matchLabels: {app.kubernetes.io/name: trickhall}}
  maxUnavailable: 1
  # Otherwise an outage of the database would block every node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
