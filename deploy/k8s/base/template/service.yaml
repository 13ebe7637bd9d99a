apiVersion: v1
kind: Service
metadata:
  name: trickhall
spec:
  ports:
    - {name: grpc, port: 7420, targetPort: grpc, appProtocol: kubernetes.io/h2c}
    - {name: http, port: 7421, targetPort: http, appProtocol: kubernetes.io/ws}
