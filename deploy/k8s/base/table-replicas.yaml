# An ordinary Service balances connections, so one web pod would put all its players on one
# replica. This name resolves to every replica, and callers take turns among them.
apiVersion: v1
kind: Service
metadata:
  name: trickhall-table-replicas
spec:
  clusterIP: None
  # So that the name outlasts an outage of the database. Callers skip a replica that is silent.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: trickhall, app.kubernetes.io/component: table}
  ports:
    - {name: grpc, port: 7420, targetPort: grpc, appProtocol: grpc}
