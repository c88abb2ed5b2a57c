apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector: { app.kubernetes.io/component: coordinator }
  ports:
    - { name: grpc, port: 7295 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  # A run has one writer.
  replicas: 1
  serviceName: coordinator
  selector:
    matchLabels: { app.kubernetes.io/component: coordinator }
  template:
    metadata:
      labels: { app.kubernetes.io/component: coordinator }
    spec:
      containers:
        - name: pawl
          args: [coordinator, --listen, "0.0.0.0:7295", --advertise, coordinator.pawl.svc]
          ports:
            - { name: grpc, containerPort: 7295 }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { cpu: "2", memory: 1Gi }
          volumeMounts:
            - { name: data, mountPath: /data }
          # Kubernetes' own gRPC probe does not speak TLS.
          startupProbe:
            exec: { command: [pawl, health] }
            timeoutSeconds: 15
            failureThreshold: 30
          livenessProbe:
            exec: { command: [pawl, health] }
            timeoutSeconds: 15
            failureThreshold: 6
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          # disk.archive_mb, and room for the nets.
          requests: { storage: 25Gi }
