{{- if .Values.hub.enabled }}
{{- $name := include "drover.name" . }}
{{- $hub := .Values.hub }}
{{- $component := list . "hub-apiserver" }}
apiVersion: v1
kind: Service
metadata: {{- include "drover.metadata" (append $component "-hub") | nindent 2 }}
  {{- with $hub.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec: {{- include "drover.serviceSpec" (concat $component (list $hub.service "https")) | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "drover.metadata" (append $component "-hub") | nindent 2 }}
data:
  authentication.yaml: |
    {{- include "drover.hub.authentication" . | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "drover.metadata" (append $component "-hub") | nindent 2 }}
spec:
  replicas: {{ $hub.apiServer.replicas }}
  selector:
    matchLabels: {{- include "drover.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "drover.labels" $component | nindent 8 }}
      annotations:
        checksum/credentials: {{ include "drover.hub.checksum" (list . "server" "etcd-client") | quote }}
        checksum/authentication: {{ include "drover.hub.authentication" . | sha256sum | quote }}
    spec:
      {{- include "drover.hub.pod" . | nindent 6 }}
      topologySpreadConstraints: {{- include "drover.spread" $component | nindent 8 }}
      containers:
        - name: kube-apiserver
          image: {{ include "drover.hub.image" (list . "kube-apiserver") }}
          command: [kube-apiserver]
          args:
            - --bind-address=0.0.0.0
            - --advertise-address=$(POD_IP)
            - --secure-port=6443
            - --tls-cert-file=/etc/hub/server/tls.crt
            - --tls-private-key-file=/etc/hub/server/tls.key
            {{- if $hub.etcd.external.servers }}
            - {{ join "," $hub.etcd.external.servers | print "--etcd-servers=" | quote }}
            - {{ print "--etcd-prefix=" $hub.etcd.external.prefix | quote }}
            {{- else }}
            - --etcd-servers=https://{{ include "drover.hub.etcdHost" . }}:2379
            {{- end }}
            - --etcd-cafile=/etc/hub/etcd/ca.crt
            - --etcd-certfile=/etc/hub/etcd/tls.crt
            - --etcd-keyfile=/etc/hub/etcd/tls.key
            - --encryption-provider-config=/etc/hub/server/encryption.yaml
            - --token-auth-file=/etc/hub/server/tokens.csv
            - --authentication-config=/etc/hub/config/authentication.yaml
            - --authorization-mode=RBAC
            # Not hub.url, so that tokens outlast a change of that.
            - --service-account-issuer=https://kubernetes.default.svc
            - --service-account-key-file=/etc/hub/server/signing.key
            - --service-account-signing-key-file=/etc/hub/server/signing.key
            - --disable-admission-plugins={{ include "drover.hub.disabledAdmissionPlugins" . }}
            # Nothing runs here. Whether a container may be privileged is for each edge to say.
            - --allow-privileged=true
            - --endpoint-reconciler-type=none
            - --service-cluster-ip-range=10.96.0.0/16,fd00:10:96::/108
            # A conversion webhook's Service has no endpoints on a hub, so its cluster IP is never dialled.
            - --enable-aggregator-routing=true
            - --profiling=false
            # Serves on until the Service has let go of the pod, and then ends its watches in time.
            - --shutdown-delay-duration=5s
            - --shutdown-watch-termination-grace-period=10s
            {{- range $hub.apiServer.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            - {name: https, containerPort: 6443}
          startupProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: "/livez?exclude=etcd", port: https, scheme: HTTPS}
            timeoutSeconds: 10
            failureThreshold: 8
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 10
          resources: {{- toYaml $hub.apiServer.resources | nindent 12 }}
          # The image's program has this as a file capability, and cannot be started without it.
          {{- include "drover.confined" (list "NET_BIND_SERVICE") | nindent 10 }}
          volumeMounts:
            - {name: server, mountPath: /etc/hub/server, readOnly: true}
            - {name: etcd, mountPath: /etc/hub/etcd, readOnly: true}
            - {name: config, mountPath: /etc/hub/config, readOnly: true}
            {{- with $hub.apiServer.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: server
          secret: {secretName: {{ $name }}-hub-server}
        - name: etcd
          secret: {secretName: {{ $hub.etcd.external.secretName | default (print $name "-hub-etcd-client") | quote }}}
        - name: config
          configMap: {name: {{ $name }}-hub}
        {{- with $hub.apiServer.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
