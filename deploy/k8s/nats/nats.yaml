apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  serviceName: nats-peers
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/component: nats}}
  template:
    metadata:
      labels: {app.kubernetes.io/component: nats}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/component: nats}}
      containers:
        - name: nats
          image: nats:2.11
          args: [--config, /etc/nats/nats.conf]
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
          ports:
            - {name: client, containerPort: 4222}
            - {name: routes, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          # JetStream's health is left out, since play needs only core NATS.
          readinessProbe:
            httpGet: {port: monitor, path: /varz}
            periodSeconds: 2
          livenessProbe:
            httpGet: {port: monitor, path: /varz}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "2", memory: 1Gi}
          volumeMounts:
            - {name: config, mountPath: /etc/nats, readOnly: true}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          projected:
            defaultMode: 0440
            sources: [{configMap: {name: nats}}, {secret: {name: nats}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 2Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  selector: {app.kubernetes.io/component: nats}
  ports: [{name: client, port: 4222, targetPort: client}]
---
apiVersion: v1
kind: Service
metadata:
  name: nats-peers
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: nats}
  ports: [{name: routes, port: 6222, targetPort: routes}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-nats
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: nats}}
  ingress:
    - ports: [{port: 4222}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [table, lobby, ranking, replay, ai, voice]
    - ports: [{port: 6222}]
      from: [{podSelector: {matchLabels: {app.kubernetes.io/component: nats}}}]
