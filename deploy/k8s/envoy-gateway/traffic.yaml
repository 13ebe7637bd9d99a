# Envoy allows 1,024 connections and open calls to a Service, and every player holds one or more.
# The services have limits of their own, which they can explain to a client.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata:
  name: trickhall
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: trickhall}]
  circuitBreaker:
    maxConnections: 400000
    maxParallelRequests: 400000
    maxPendingRequests: 25000
