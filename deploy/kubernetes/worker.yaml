apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 4
  selector:
    matchLabels: { app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/component: worker }
    spec:
      containers:
        - name: pawl
          args: [worker]
          resources:
            # It starts a thread for each core of its limit.
            requests: { cpu: "2", memory: 256Mi }
            limits: { cpu: "2", memory: 256Mi }
      volumes:
        - name: join
          secret: { secretName: join-worker, optional: true, defaultMode: 0440 }
