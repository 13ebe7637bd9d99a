# One for each Service, since Gateway API tells gateways not to support several targets.
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: trickhall-table
spec:
  targetRefs: [{group: "", kind: Service, name: trickhall-table}]
  validation:
    hostname: trickhall
    caCertificateRefs: [{group: "", kind: ConfigMap, name: trickhall-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: trickhall-lobby
spec:
  targetRefs: [{group: "", kind: Service, name: trickhall-lobby}]
  validation:
    hostname: trickhall
    caCertificateRefs: [{group: "", kind: ConfigMap, name: trickhall-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: trickhall-ranking
spec:
  targetRefs: [{group: "", kind: Service, name: trickhall-ranking}]
  validation:
    hostname: trickhall
    caCertificateRefs: [{group: "", kind: ConfigMap, name: trickhall-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: trickhall-replay
spec:
  targetRefs: [{group: "", kind: Service, name: trickhall-replay}]
  validation:
    hostname: trickhall
    caCertificateRefs: [{group: "", kind: ConfigMap, name: trickhall-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: trickhall-ai
spec:
  targetRefs: [{group: "", kind: Service, name: trickhall-ai}]
  validation:
    hostname: trickhall
    caCertificateRefs: [{group: "", kind: ConfigMap, name: trickhall-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: trickhall-voice
spec:
  targetRefs: [{group: "", kind: Service, name: trickhall-voice}]
  validation:
    hostname: trickhall
    caCertificateRefs: [{group: "", kind: ConfigMap, name: trickhall-ca}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: trickhall-web
spec:
  targetRefs: [{group: "", kind: Service, name: trickhall-web}]
  validation:
    hostname: trickhall
    caCertificateRefs: [{group: "", kind: ConfigMap, name: trickhall-ca}]
