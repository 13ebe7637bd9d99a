# Not a CronJob, because the journal is written every second.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trickhall-backup
spec:
  replicas: 1
  strategy: {type: Recreate}
  template:
    spec:
      containers:
        - name: backup
          image: trickhall
          args: [admin, backup, /backups, --follow]
          env:
            - name: TRICKHALL_DATABASE_URL
              valueFrom: {secretKeyRef: {name: trickhall-backup, key: database-url}}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {cpu: "2", memory: 512Mi}
          volumeMounts:
            - {name: secrets, mountPath: /etc/trickhall, readOnly: true}
            - {name: backups, mountPath: /backups}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: secrets
          secret: {secretName: trickhall-backup, defaultMode: 0440}
        - name: backups
          persistentVolumeClaim: {claimName: trickhall-backups}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: trickhall-backups
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 20Gi}}
