apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/component: trainer }
  template:
    metadata:
      labels: { app.kubernetes.io/component: trainer }
    spec:
      containers:
        - name: pawl
          args: [trainer, --name, trainer]
          resources:
            # It starts a thread for each core of its limit.
            requests: { cpu: "4", memory: 1Gi }
            limits: { cpu: "4", memory: 1Gi }
      volumes:
        - name: join
          secret: { secretName: join-trainer, optional: true, defaultMode: 0440 }
