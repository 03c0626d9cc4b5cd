apiVersion: apps/v1
kind: Deployment
metadata:
  name: shelfmatch
  labels: &labels
    app.kubernetes.io/name: shelfmatch
spec:
  replicas: 2
  selector:
    matchLabels: *labels
  # A new pod is ready before an old one goes, so a bad model or rules file stops the rollout, not the stream.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  minReadySeconds: 10
  template:
    metadata:
      labels: *labels
    spec:
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      # Kubernetes would add SHELFMATCH_* variables for any Service with such a name.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      initContainers:
        # Numba reads its cache only from a writable folder, and the root file system is not.
        - name: copy-compiled-code
          image: shelfmatch
          command: [cp, -R, /var/cache/shelfmatch/., /compiled]
          volumeMounts:
            - {name: compiled, mountPath: /compiled}
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {memory: 64Mi}
          securityContext: &confined
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      containers:
        - name: worker
          image: shelfmatch
          args: [worker]
          envFrom:
            - configMapRef: {name: shelfmatch-settings}
            - secretRef: {name: shelfmatch}
          env:
            # A restarted container then ends the transaction that it left open, and readers need not wait.
            - name: SHELFMATCH_WORKER_ID
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          ports:
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 5
            failureThreshold: 36
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          # A worker fills one core. With no CPU limit, Kafka's threads and index builds are not throttled.
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext: *confined
          volumeMounts:
            - {name: compiled, mountPath: /var/cache/shelfmatch}
            - {name: files, mountPath: /etc/shelfmatch, readOnly: true}
      volumes:
        - name: compiled
          emptyDir: {}
        - name: files
          configMap: {name: shelfmatch-files}
