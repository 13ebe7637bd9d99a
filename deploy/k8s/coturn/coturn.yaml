apiVersion: apps/v1
kind: Deployment
metadata:
  name: coturn
spec:
  template:
    spec:
      containers:
        - name: coturn
          image: coturn/coturn:4.6
          command: [turnserver]
          args:
            - -c
            - /etc/coturn/turnserver.conf
            - --listening-port=3478
            - --listening-ip=0.0.0.0
            - --relay-ip=$(POD_IP)
            - --allowed-peer-ip=$(POD_IP)
            - --static-auth-secret=$(TURN_SECRET)
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - name: TURN_SECRET
              valueFrom: {secretKeyRef: {name: coturn, key: turn-secret}}
          ports: [{name: turn, containerPort: 3478}]
          readinessProbe:
            tcpSocket: {port: turn}
          resources:
            requests: {cpu: 20m, memory: 32Mi}
            limits: {cpu: "1", memory: 256Mi}
          volumeMounts: [{name: config, mountPath: /etc/coturn, readOnly: true}]
      volumes: [{name: config, configMap: {name: coturn}}]
---
apiVersion: v1
kind: Service
metadata:
  name: coturn
spec:
  ports: [{name: turn, port: 3478, targetPort: turn}]
