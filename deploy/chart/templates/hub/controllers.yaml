{{- if .Values.hub.enabled }}
{{- $component := list . "hub-controllers" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "drover.metadata" (append $component "-hub-controllers") | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- include "drover.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "drover.labels" $component | nindent 8 }}
      annotations:
        checksum/credentials: {{ include "drover.hub.checksum" (list . "controllers") | quote }}
    spec:
      {{- include "drover.hub.pod" . | nindent 6 }}
      containers:
        - name: kube-controller-manager
          image: {{ include "drover.hub.image" (list . "kube-controller-manager") }}
          command: [kube-controller-manager]
          args:
            - --kubeconfig=/etc/hub/controllers/kubeconfig
            # Those that keep objects tidy, and none that would run a workload.
            - --controllers=namespace,garbagecollector,serviceaccount,serviceaccount-token,root-ca-cert-publisher,clusterrole-aggregation,pvc-protection,pv-protection,volumeattributesclass-protection-controller
            - --use-service-account-credentials=true
            - --root-ca-file=/etc/hub/controllers/ca.crt
            - --service-account-private-key-file=/etc/hub/controllers/signing.key
            - --bind-address=0.0.0.0
            - --secure-port=10257
            - --profiling=false
            {{- range .Values.hub.controllerManager.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: https, containerPort: 10257}
          startupProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 10
            failureThreshold: 8
          resources: {{- toYaml .Values.hub.controllerManager.resources | nindent 12 }}
          {{- include "drover.confined" list | nindent 10 }}
          volumeMounts:
            - {name: controllers, mountPath: /etc/hub/controllers, readOnly: true}
      volumes:
        - name: controllers
          secret: {secretName: {{ include "drover.name" . }}-hub-controllers}
{{- end }}
