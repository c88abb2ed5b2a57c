# A patch for every role: no root, no privileges, and nothing writable but /tmp and its volumes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: pawl
          image: pawl
          env:
            - { name: PAWL_LOG_FORMAT, value: json }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
          readinessProbe:
            exec: { command: [pawl, health] }
            timeoutSeconds: 15
      volumes:
        - { name: tmp, emptyDir: {} }
