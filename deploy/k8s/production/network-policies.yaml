apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-gateway
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: trickhall}}
  ingress:
    - ports: [{port: 7420}, {port: 7421}]
      from:
        - namespaceSelector: {matchLabels: {trickhall/gateway: "true"}}
        - podSelector: {matchLabels: {gateway.networking.k8s.io/gateway-name: trickhall}}
---
# For gateways that run their proxies in the Gateway's own namespace.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector: {matchLabels: {gateway.networking.k8s.io/gateway-name: trickhall}}
  policyTypes: [Ingress, Egress]
  ingress: [{}]
  egress: [{}]
---
# Add a `to` with the database's addresses, if they are fixed.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-database
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [table, lobby, ranking, replay, voice, backup]
  policyTypes: [Egress]
  egress:
    - ports: [{port: 5432}]
---
# The lobby calls sign-in providers and fetches Game Center's certificate; replay posts webhooks.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: lobby-to-apple
spec:
  podSelector:
    matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [lobby, replay]}]
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
      to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
