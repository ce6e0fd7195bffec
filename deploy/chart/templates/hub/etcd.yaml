{{- if and .Values.hub.enabled (not .Values.hub.etcd.external.servers) }}
{{- $name := include "drover.name" . }}
{{- $etcd := .Values.hub.etcd }}
{{- $component := list . "hub-etcd" }}
{{- $metadata := include "drover.metadata" (append $component "-hub-etcd") }}
{{- if not $etcd.storage.existingClaim }}
{{- $claim := lookup "v1" "PersistentVolumeClaim" .Release.Namespace (print $name "-hub-etcd") }}
# Not from a volumeClaimTemplate, whose size could never be changed.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- $metadata | nindent 2 }}
  annotations: {{- include "drover.kept" . | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with $etcd.storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ $etcd.storage.size | default (dig "spec" "resources" "requests" "storage" "20Gi" $claim) | quote }}}
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- $metadata | nindent 2 }}
spec:
  selector: {{- include "drover.selector" $component | nindent 4 }}
  ports:
    - {name: client, port: 2379, targetPort: client}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- $metadata | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ $name }}-hub-etcd
  selector:
    matchLabels: {{- include "drover.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "drover.labels" $component | nindent 8 }}
      {{- if .Values.hub.createSecrets }}
      annotations:
        checksum/credentials: {{ include "drover.hub.checksum" (list . "etcd") | quote }}
      {{- end }}
    spec:
      {{- include "drover.hub.pod" . | nindent 6 }}
      containers:
        - name: etcd
          image: {{ include "drover.hub.image" (list . "etcd") }}
          command: [etcd]
          args:
            - --name=hub
            - --data-dir=/var/lib/etcd/data
            - --listen-client-urls=https://0.0.0.0:2379
            - --advertise-client-urls=https://{{ include "drover.hub.etcdHost" . }}:2379
            - --cert-file=/etc/hub/etcd/tls.crt
            - --key-file=/etc/hub/etcd/tls.key
            - --trusted-ca-file=/etc/hub/etcd/ca.crt
            - --client-cert-auth=true
            - --listen-peer-urls=http://127.0.0.1:2380
            - --initial-advertise-peer-urls=http://127.0.0.1:2380
            - --initial-cluster=hub=http://127.0.0.1:2380
            - --listen-metrics-urls=http://0.0.0.0:2381
            # 8 GiB, for the versions of a thousand mailboxes.
            - --quota-backend-bytes=8589934592
            {{- range $etcd.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: client, containerPort: 2379}
            - {name: metrics, containerPort: 2381}
          {{- /* A full etcd must stay up, so that it can be read and compacted. */}}
          {{- $health := `{path: "/health?exclude=NOSPACE&serializable=true", port: metrics}` }}
          startupProbe:
            httpGet: {{ $health }}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          livenessProbe:
            httpGet: {{ $health }}
            timeoutSeconds: 10
            failureThreshold: 8
          resources: {{- toYaml $etcd.resources | nindent 12 }}
          {{- include "drover.confined" list | nindent 10 }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/etcd}
            - {name: etcd, mountPath: /etc/hub/etcd, readOnly: true}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: {{ $etcd.storage.existingClaim | default (print $name "-hub-etcd") | quote }}}
        - name: etcd
          secret: {secretName: {{ $name }}-hub-etcd}
{{- end }}
