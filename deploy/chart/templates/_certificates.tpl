{{/* One of the release's Secrets as the cluster has it, as JSON. Takes the root and what follows the chart's name. */}}
{{- define "drover.storedSecret" -}}
{{- $root := first . -}}
{{- $secret := lookup "v1" "Secret" $root.Release.Namespace (print (include "drover.name" $root) (last .)) -}}
{{- $files := dict -}}
{{- range $file, $value := $secret.data -}}
  {{- $_ := b64dec $value | set $files $file -}}
{{- end -}}
{{- dict
  "files" $files
  "issuedFor" (dig "metadata" "annotations" "drover.dev/issued-for" "" $secret)
  "expires" (dig "metadata" "annotations" "drover.dev/expires" "" $secret) | toJson -}}
{{- end -}}

{{/* Empty if there is no cluster to ask. Only then does looking up a list give nothing. */}}
{{- define "drover.canLookUp" -}}
{{- if lookup "v1" "ServiceAccount" .Release.Namespace "" }}true{{ end -}}
{{- end -}}

{{/*
Not empty if a stored certificate will do: it was issued for the same things, and half its life is left. Helm cannot
read a certificate, so its Secret's annotations say both.
*/}}
{{- define "drover.isCurrent" -}}
{{- $left := sub (toDate "2006-01-02T15:04:05Z07:00" .stored.expires | unixEpoch) (now | unixEpoch) -}}
{{- if and (eq .stored.issuedFor .issuedFor) (gt $left (mul .days 43200)) }}true{{ end -}}
{{- end -}}

{{/* The time so many days from now. */}}
{{- define "drover.expiry" -}}
{{- dateInZone "2006-01-02T15:04:05Z07:00" (now | dateModify (printf "%dh" (mul . 24))) "UTC" -}}
{{- end -}}

{{/*
A server's certificate, in the form of drover.storedSecret: the `stored` one if that will do, or else a new one. Also
takes a `subject`, the `ca` with its ca.crt and ca.key, the Service's `host`, the server's `values`, and `isEcdsa`.
*/}}
{{- define "drover.servingCertificate" -}}
{{- $days := int .values.certificateDays -}}
{{- $hosts := concat (list .host "localhost" "127.0.0.1") .values.extraHosts -}}
{{- with .values.url -}}
  {{- $hosts = append $hosts (urlParse .).hostname -}}
{{- end -}}
{{- $addresses := list -}}
{{- $names := list -}}
{{- range $hosts | uniq | sortAlpha -}}
  {{- if regexMatch "^[0-9.]+$|:" . }}{{ $addresses = append $addresses . }}{{ else }}{{ $names = append $names . }}{{ end -}}
{{- end -}}
{{- $issuedFor := list (get .ca "ca.crt") $addresses $names | toJson | sha256sum -}}
{{- if include "drover.isCurrent" (dict "stored" .stored "issuedFor" $issuedFor "days" $days) -}}
  {{- pick .stored.files "tls.crt" "tls.key" | set .stored "files" | toJson -}}
{{- else -}}
  {{- $ca := buildCustomCert (get .ca "ca.crt" | b64enc) (get .ca "ca.key" | b64enc) -}}
  {{- $new := dict -}}
  {{- if .isEcdsa -}}
    {{- $new = genPrivateKey "ecdsa" | genSignedCertWithKey .subject $addresses $names $days $ca -}}
  {{- else -}}
    {{- $new = genSignedCert .subject $addresses $names $days $ca -}}
  {{- end -}}
  {{- dict
    "files" (dict "tls.crt" $new.Cert "tls.key" $new.Key)
    "issuedFor" $issuedFor
    "expires" (include "drover.expiry" $days) | toJson -}}
{{- end -}}
{{- end -}}

{{/* The annotations of what must outlast the release: neither Helm nor Argo CD deletes it. */}}
{{- define "drover.kept" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end -}}
