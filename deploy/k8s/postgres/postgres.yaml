apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector: {matchLabels: {app.kubernetes.io/component: postgres}}
  template:
    metadata:
      labels: {app.kubernetes.io/component: postgres}
    spec:
      containers:
        - name: postgres
          image: postgres:17
          # An error's details quote the failing row, which may hold a hand.
          args: [--log_error_verbosity=terse, --log_min_error_statement=panic]
          env:
            - {name: PGDATA, value: /var/lib/postgresql/data/cluster}
            - {name: POSTGRES_DB, value: trickhall}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: postgres, key: password}}
          ports: [{name: postgres, containerPort: 5432}]
          readinessProbe:
            tcpSocket: {port: postgres}
            periodSeconds: 2
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: roles, mountPath: /docker-entrypoint-initdb.d, readOnly: true}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: roles
          secret:
            secretName: postgres
            defaultMode: 0440
            items: [{key: roles.sql, path: roles.sql}]
        - {name: socket, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 2Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector: {app.kubernetes.io/component: postgres}
  ports: [{name: postgres, port: 5432, targetPort: postgres}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-postgres
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: postgres}}
  ingress:
    - ports: [{port: 5432}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/component
                operator: In
                values: [table, lobby, ranking, replay, voice, backup]
