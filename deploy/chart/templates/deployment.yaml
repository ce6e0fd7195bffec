{{- include "drover.checks" . }}
{{- $name := include "drover.name" . }}
{{- $kubeconfig := include "drover.kubeconfigSecret" . }}
{{- $installs := and .Values.install.enabled (not (empty $kubeconfig)) }}
{{- $grants := and .Values.hub.enabled .Values.rbac.create }}
{{- $gateway := .Values.gateway }}
{{- $annotations := deepCopy .Values.podAnnotations }}
{{- if .Values.routes }}
{{- $_ := toJson .Values.routes | sha256sum | set $annotations "checksum/routes" }}
{{- end }}
{{- if .Values.hub.enabled }}
{{- $_ := include "drover.hub.checksum" (list . "drover") | set $annotations "checksum/credentials" }}
{{- $_ := include "drover.hub.rbac" . | sha256sum | set $annotations "checksum/rights" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "drover.metadata" (list . "drover" "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  # A new pod checks its properties and routes before it is ready, so a mistake leaves the old pods running.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "drover.selector" (list . "drover") | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "drover.labels" (list . "drover") | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "drover.pod" (list . .Values) | nindent 6 }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- include "drover.spread" (list . "drover") | nindent 8 }}
        {{- end }}
      serviceAccountName: {{ include "drover.serviceAccount" . | quote }}
      automountServiceAccountToken: {{ empty $kubeconfig }}
      {{- if or $installs $grants .Values.extraInitContainers }}
      # Only these see the installer's kubeconfig. The kubelet repeats them until the hub answers.
      initContainers:
        {{- with .Values.extraInitContainers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        {{- if $installs }}
        - name: install
          args: [{{ include "drover.install" . }}, --kubeconfig=/etc/drover/installer/kubeconfig]
          {{- include "drover.container" . | nindent 10 }}
          {{- /* A kubeconfig of yours may need them for its credential plugin. */}}
          {{- with and .Values.hub.kubeconfigSecret .Values.extraEnv }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          volumeMounts:
            - {name: installer-tmp, mountPath: /tmp}
            - {name: installer, mountPath: /etc/drover/installer, readOnly: true}
            {{- with and .Values.hub.kubeconfigSecret .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
        {{- end }}
        {{- if $grants }}
        - name: grant
          image: {{ include "drover.hub.image" (list . "kubectl") }}
          command: [kubectl]
          args:
            - apply
            - --kubeconfig=/etc/drover/installer/kubeconfig
            - --cache-dir=/tmp/kubectl
            - --server-side
            - --force-conflicts
            - --filename=/etc/drover/rights/rbac.yaml
          resources: {{- toYaml .Values.resources | nindent 12 }}
          {{- include "drover.confined" list | nindent 10 }}
          volumeMounts:
            - {name: installer-tmp, mountPath: /tmp}
            - {name: installer, mountPath: /etc/drover/installer, readOnly: true}
            - {name: rights, mountPath: /etc/drover/rights, readOnly: true}
        {{- end }}
      {{- end }}
      containers:
        - name: drover
          args:
            - run
            {{- range $key, $value := .Values.properties }}
            {{- $text := kindIs "string" $value | ternary $value (toJson $value) }}
            {{- if and (hasPrefix "drover.brake." $key) (eq $text "false") }}
            {{- $text = "off" }}{{/* Helm reads a bare off as false. */}}
            {{- end }}
            - {{ printf "--set=%s=%s" $key $text | include "drover.literal" }}
            {{- end }}
          {{- include "drover.container" . | nindent 10 }}
          env:
            - {name: DROVER_HTTP_HOST, value: 0.0.0.0}
            - {name: DROVER_HTTP_PORT, value: "8080"}
            {{- with .Values.hub.id }}
            - {name: DROVER_HUB_ID, value: {{ quote . }}}
            {{- end }}
            {{- if $kubeconfig }}
            - {name: DROVER_KUBECONFIG, value: /etc/drover/hub/kubeconfig}
            {{- end }}
            {{- if .Values.routes }}
            - {name: DROVER_ROUTES, value: /etc/drover/routes}
            {{- end }}
            {{- if $gateway.enabled }}
            - {name: DROVER_GATEWAY_HOST, value: 0.0.0.0}
            - {name: DROVER_GATEWAY_PORT, value: "8443"}
            - {name: DROVER_GATEWAY_URL, value: {{ include "drover.gateway.url" . | quote }}}
            - {name: DROVER_GATEWAY_TLS_CERT, value: /etc/drover/gateway/tls.crt}
            - {name: DROVER_GATEWAY_TLS_KEY, value: /etc/drover/gateway/tls.key}
            {{- if eq $gateway.tls.trust "ca.crt" }}
            - {name: DROVER_GATEWAY_CA, value: /etc/drover/gateway/ca.crt}
            {{- end }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            {{- if $gateway.enabled }}
            - {name: gateway, containerPort: 8443}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $kubeconfig }}
            - {name: hub, mountPath: /etc/drover/hub, readOnly: true}
            {{- end }}
            {{- if $gateway.enabled }}
            - {name: gateway, mountPath: /etc/drover/gateway, readOnly: true}
            {{- end }}
            {{- if .Values.routes }}
            - {name: routes, mountPath: /etc/drover/routes, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if $kubeconfig }}
        - name: hub
          secret: {secretName: {{ quote $kubeconfig }}}
        {{- end }}
        {{- if or $installs $grants }}
        - {name: installer-tmp, emptyDir: {}}
        - name: installer
          secret:
            {{- if .Values.hub.enabled }}
            secretName: {{ $name }}-hub-admin
            items: [{key: in-cluster, path: kubeconfig}]
            {{- else }}
            secretName: {{ .Values.install.kubeconfigSecret | default $kubeconfig | quote }}
            {{- end }}
        {{- end }}
        {{- if $grants }}
        - name: rights
          configMap: {name: {{ $name }}-hub-rights}
        {{- end }}
        {{- if $gateway.enabled }}
        - name: gateway
          secret: {secretName: {{ $gateway.tls.existingSecret | default (print $name "-gateway-server") | quote }}}
        {{- end }}
        {{- if .Values.routes }}
        - name: routes
          configMap: {name: {{ $name }}-routes}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
