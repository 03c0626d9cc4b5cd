apiVersion: apps/v1
kind: Deployment
metadata:
  name: shelfmatch-review
  labels: &labels
    app.kubernetes.io/name: shelfmatch-review
spec:
  # Never two behind one Service: each reviewer's forms, skips and undo are in one pod's memory.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      # This page's own Service would set SHELFMATCH_REVIEW_PORT to an address.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: review
          image: shelfmatch
          args: [review, --host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: shelfmatch-settings}
            - secretRef: {name: shelfmatch}
          env:
            - name: SHELFMATCH_REVIEW_PASSWORD
              valueFrom:
                secretKeyRef: {name: shelfmatch-review, key: password}
          ports:
            - {name: http, containerPort: 8464}
          # Every path asks for the password, so a probe can only connect.
          readinessProbe:
            tcpSocket: {port: http}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            # Empty at first, so the page compiles the matcher as it starts.
            - {name: compiled, mountPath: /var/cache/shelfmatch}
            - {name: files, mountPath: /etc/shelfmatch, readOnly: true}
      volumes:
        - name: compiled
          emptyDir: {}
        - name: files
          configMap: {name: shelfmatch-files}
