# Nothing gets in or out unless a policy allows it. Inside the namespace, the receiver decides.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to: [{podSelector: {}}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: monitoring
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: trickhall}}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 9464}]
      from: [{namespaceSelector: {matchLabels: {trickhall/monitoring: "true"}}}]
  egress:
    - ports: [{port: 4317}]
      to: [{namespaceSelector: {matchLabels: {trickhall/monitoring: "true"}}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-table
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: table}}
  ingress:
    - ports: [{port: 7420}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [lobby, ranking, replay, ai, web]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-lobby
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: lobby}}
  ingress:
    - ports: [{port: 7420}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [table, ranking, replay, ai, voice, web]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-ranking
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: ranking}}
  ingress:
    - ports: [{port: 7420}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [lobby, web]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-replay
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: replay}}
  ingress:
    - ports: [{port: 7420}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [lobby, ai, web]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-ai
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: ai}}
  ingress:
    - ports: [{port: 7420}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [replay, web]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-voice
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: voice}}
  ingress:
    - ports: [{port: 7420}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [lobby, replay, web]
---
# Table asks whether browsers can come in.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-web
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: web}}
  ingress:
    - ports: [{port: 7421}]
      from: [{podSelector: {matchLabels: {app.kubernetes.io/component: table}}}]
