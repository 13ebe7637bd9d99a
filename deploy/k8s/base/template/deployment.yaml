# The capitals are filled in by ../naming.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trickhall
spec:
  # Long enough for callers to learn of a new replica before an old one goes.
  minReadySeconds: 60
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # Five seconds to leave the Service, and then time to hand the shards over and send the streams
      # away: ten seconds for a full pod, and about as long again if the database hangs.
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: trickhall}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: trickhall}}
      containers:
        - name: service
          image: trickhall
          args: [serve, SERVICE]
          ports:
            - {name: grpc, containerPort: 7420}
            - {name: http, containerPort: 7421}
            - {name: health, containerPort: 7422}
            - {name: metrics, containerPort: 9464}
          envFrom:
            - configMapRef: {name: trickhall}
          env:
            # A service is given only those that it needs, and names any that it lacks.
            - name: TRICKHALL_DATABASE_URL
              valueFrom: {secretKeyRef: {name: SECRET, key: database-url, optional: true}}
            - name: TRICKHALL_NATS_URL
              valueFrom: {secretKeyRef: {name: SECRET, key: nats-url, optional: true}}
            - name: TRICKHALL_TURN_SECRET
              valueFrom: {secretKeyRef: {name: SECRET, key: turn-secret, optional: true}}
          startupProbe:
            grpc: {port: 7422, service: liveness}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          livenessProbe:
            grpc: {port: 7422, service: liveness}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            grpc: {port: 7422}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
          lifecycle:
            preStop: {sleep: {seconds: 5}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            # One event loop and gRPC's own threads never fill two cores, so nothing is throttled.
            limits: {cpu: "2", memory: 512Mi}
          volumeMounts:
            - {name: secrets, mountPath: /etc/trickhall, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: secrets
          secret: {secretName: SECRET, defaultMode: 0440}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
