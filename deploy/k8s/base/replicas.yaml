# An ordinary Service balances connections, so each caller would put all its calls on one replica.
# These names resolve to every replica, and callers take turns among them. They list replicas that
# are not ready too, so that a name outlasts an outage of the database. Callers skip a silent one.
apiVersion: v1
kind: Service
metadata:
  name: trickhall-table-replicas
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trickhall, app.kubernetes.io/component: table}
  ports: [{name: grpc, port: 7420, targetPort: grpc}]
---
apiVersion: v1
kind: Service
metadata:
  name: trickhall-lobby-replicas
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trickhall, app.kubernetes.io/component: lobby}
  ports: [{name: grpc, port: 7420, targetPort: grpc}]
---
apiVersion: v1
kind: Service
metadata:
  name: trickhall-ranking-replicas
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trickhall, app.kubernetes.io/component: ranking}
  ports: [{name: grpc, port: 7420, targetPort: grpc}]
---
apiVersion: v1
kind: Service
metadata:
  name: trickhall-replay-replicas
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trickhall, app.kubernetes.io/component: replay}
  ports: [{name: grpc, port: 7420, targetPort: grpc}]
---
apiVersion: v1
kind: Service
metadata:
  name: trickhall-ai-replicas
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trickhall, app.kubernetes.io/component: ai}
  ports: [{name: grpc, port: 7420, targetPort: grpc}]
---
apiVersion: v1
kind: Service
metadata:
  name: trickhall-voice-replicas
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trickhall, app.kubernetes.io/component: voice}
  ports: [{name: grpc, port: 7420, targetPort: grpc}]
