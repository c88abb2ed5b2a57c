apiVersion: apps/v1
kind: Deployment
metadata:
  name: dashboard
spec:
  replicas: 1
  # One pod at a time holds the club's volume.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/component: dashboard }
  template:
    metadata:
      labels: { app.kubernetes.io/component: dashboard }
    spec:
      containers:
        - name: pawl
          args: [dashboard, --port, "8080", --bind, 0.0.0.0, --public]
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { cpu: 500m, memory: 256Mi }
          volumeMounts:
            - { name: club, mountPath: /data/club }
      volumes:
        - name: club
          persistentVolumeClaim: { claimName: club }
        - name: join
          secret: { secretName: join-admin, optional: true, defaultMode: 0440 }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: club
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: dashboard
  annotations:
    prometheus.io/scrape: "true"
spec:
  selector: { app.kubernetes.io/component: dashboard }
  ports:
    - { name: http, port: 8080 }
