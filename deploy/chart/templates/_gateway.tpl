{{/* The gateway's name inside the cluster. */}}
{{- define "drover.gateway.host" -}}
{{ include "drover.name" . }}-gateway.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "drover.gateway.url" -}}
{{- $inside := printf "https://%s:%d" (include "drover.gateway.host" .) (int .Values.gateway.service.port) -}}
{{- .Values.gateway.url | default $inside | trimSuffix "/" -}}
{{- end -}}

{{/* The authority that signs the gateway's certificate, as JSON: the stored one, or else a new one. */}}
{{- define "drover.gateway.authority" -}}
{{- $name := include "drover.name" . -}}
{{- $stored := (include "drover.storedSecret" (list . "-gateway-ca") | fromJson).files -}}
{{- if $stored -}}
  {{- toJson $stored -}}
{{- else if not (include "drover.canLookUp" .) -}}
  {{- fail "the gateway's stored authority cannot be read without a cluster, as under `helm template` or Argo CD, and agents would not trust a new one; pass --dry-run=server, or set gateway.tls.existingSecret" -}}
{{- else if (include "drover.storedSecret" (list . "-gateway-server") | fromJson).files -}}
  {{- fail (printf "agents trust the authority in the Secret %[1]s-gateway-ca, which is gone; restore it, or delete the Secret %[1]s-gateway-server to make a new one" $name) -}}
{{- else -}}
  {{- $ca := genCA "drover-gateway-ca" 3650 -}}
  {{- dict "ca.crt" $ca.Cert "ca.key" $ca.Key | toJson -}}
{{- end -}}
{{- end -}}

{{/*
The gateway's two Secrets, as JSON. Each template must see the same ones, so they are kept. The key is ECDSA, with which
the handshakes of a fleet that dials at once cost less.
*/}}
{{- define "drover.gateway.secrets" -}}
{{- if not (hasKey .Values "_gatewaySecrets") -}}
  {{- include "drover.checks" . -}}
  {{- $ca := include "drover.gateway.authority" . | fromJson -}}
  {{- $server := include "drover.servingCertificate" (dict
    "stored" (include "drover.storedSecret" (list . "-gateway-server") | fromJson)
    "subject" "drover-gateway"
    "ca" $ca
    "host" (include "drover.gateway.host" .)
    "values" .Values.gateway
    "isEcdsa" true) | fromJson -}}
  {{- $_ := get $ca "ca.crt" | set $server.files "ca.crt" -}}
  {{- $_ := dict "ca" $ca "server" $server | toJson | set .Values "_gatewaySecrets" -}}
{{- end -}}
{{- get .Values "_gatewaySecrets" -}}
{{- end -}}
