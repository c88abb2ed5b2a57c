# A patch for every role that dials the coordinator. Each waits for its secret, and mounts no other.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: pawl
          env:
            - { name: PAWL_JOIN_FILE, value: /join/join }
            - { name: PAWL_VIA, value: "coordinator:7295" }
            - { name: PAWL_HEARTBEAT, value: /tmp/heartbeat }
          volumeMounts:
            - { name: join, mountPath: /join, readOnly: true }
          # It reconnects by itself, so only a long silence is a reason to restart it.
          livenessProbe:
            exec: { command: [pawl, health] }
            timeoutSeconds: 15
            periodSeconds: 60
            failureThreshold: 10
