{{- /*
`drover install` on the cluster that Drover runs on. It is a hook because the release's Role needs drover-system, and
so that its rights are gone when it has ended. Helm owns nothing that it makes, so an uninstall deletes none of that.
*/ -}}
{{- if and .Values.install.enabled (not (include "drover.kubeconfigSecret" .)) }}
{{- $account := printf "%s-install" (include "drover.name" .) }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $earlyHook := merge (dict "helm.sh/hook-weight" "-1") $hook }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "drover.metadata" (list . "install" "-install") | nindent 2 }}
  annotations: {{- toYaml $earlyHook | nindent 4 }}
{{ include "drover.grant" (dict
  "name" (printf "%s:install" (include "drover.globalName" .))
  "labels" (include "drover.labels" (list . "install") | fromYaml)
  "annotations" $earlyHook
  "rules" (include "drover.rules.install" .)
  "subject" (dict "kind" "ServiceAccount" "name" $account "namespace" .Release.Namespace)) }}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "drover.metadata" (list . "install" "-install") | nindent 2 }}
  annotations: {{- toYaml $hook | nindent 4 }}
spec:
  backoffLimit: 3
  template:
    metadata:
      labels: {{- include "drover.labels" (list . "install") | nindent 8 }}
    spec:
      {{- include "drover.pod" (list . .Values) | nindent 6 }}
      serviceAccountName: {{ $account }}
      restartPolicy: Never
      containers:
        - name: install
          args: [{{ include "drover.install" . }}]
          {{- include "drover.container" . | nindent 10 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
{{- end }}
