{{/*
The keys that must never change by accident, as JSON. Each is the one given, or else the one stored, or else new.
*/}}
{{- define "drover.hub.keys" -}}
{{- $name := include "drover.name" . -}}
{{- $namespace := .Release.Namespace -}}
{{- $given := .Values.hub.keys -}}
{{- $stored := (include "drover.storedSecret" (list . "-hub-keys") | fromJson).files -}}
{{- if ne (empty $given.caCert) (empty $given.caKey) -}}
  {{- fail "hub.keys.caCert and hub.keys.caKey go together; set both" -}}
{{- end -}}
{{- /* Not in the schema, whose message would show the value. */ -}}
{{- range $value, $form := dict
  "caCert" "-----BEGIN CERTIFICATE-----"
  "caKey" "-----BEGIN (RSA |EC )?PRIVATE KEY-----"
  "signingKey" "-----BEGIN (RSA |EC )?PRIVATE KEY-----" -}}
  {{- if and (get $given $value) (not (get $given $value | regexMatch $form)) -}}
    {{- fail (printf "hub.keys.%s must be PEM, without a passphrase; give the file with --set-file" $value) -}}
  {{- end -}}
{{- end -}}
{{- if not (trim $given.encryptionKey | regexMatch "^([A-Za-z0-9+/]{43}=)?$") -}}
  {{- fail "hub.keys.encryptionKey must be 32 bytes in base64, as from `openssl rand -base64 32`" -}}
{{- end -}}

{{- $keys := dict -}}
{{- range $file, $value := dict "ca.crt" "caCert" "ca.key" "caKey" "signing.key" "signingKey" "encryption.key" "encryptionKey" -}}
  {{- with get $given $value | default (get $stored $file) -}}
    {{- $_ := printf "%s\n" (trim .) | set $keys $file -}}
  {{- end -}}
{{- end -}}

{{- /* Without a cluster, a missing Secret proves nothing. */ -}}
{{- if and (lt (len $keys) 4) (not (include "drover.canLookUp" .)) -}}
  {{- fail "the hub's stored keys cannot be read without a cluster, as under `helm template` or Argo CD, and new ones would make its Secrets unreadable; pass --dry-run=server, or set hub.createSecrets=false, or give all of hub.keys" -}}
{{- end -}}
{{- with get $stored "encryption.key" -}}
  {{- if ne (trim .) (get $keys "encryption.key" | trim) -}}
    {{- fail (printf "hub.keys.encryptionKey is not the key in the Secret %s-hub-keys, so the hub could not read its Secrets; leave it out, or delete that Secret if its data is gone" $name) -}}
  {{- end -}}
{{- end -}}

{{- if not (hasKey $keys "encryption.key") -}}
  {{- if or (lookup "v1" "PersistentVolumeClaim" $namespace (print $name "-hub-etcd")) (lookup "apps/v1" "Deployment" $namespace (print $name "-hub")) -}}
    {{- fail (printf "the hub has data, but the Secret %s-hub-keys is gone; restore it, or give hub.keys.encryptionKey" $name) -}}
  {{- end -}}
  {{- $_ := randBytes 32 | printf "%s\n" | set $keys "encryption.key" -}}
{{- end -}}
{{- if not (hasKey $keys "signing.key") -}}
  {{- $_ := genPrivateKey "ecdsa" | set $keys "signing.key" -}}
{{- end -}}
{{- if not (hasKey $keys "ca.crt") -}}
  {{- $ca := genCA "drover-hub-ca" 3650 -}}
  {{- $_ := set $keys "ca.crt" $ca.Cert -}}
  {{- $_ := set $keys "ca.key" $ca.Key -}}
{{- end -}}
{{- toJson $keys -}}
{{- end -}}

{{/*
The Secrets of etcd and its client, as JSON. They have a CA of their own, whose key is thrown away, so that nothing that
the hub's CA signs can reach etcd.
*/}}
{{- define "drover.hub.etcdSecrets" -}}
{{- $days := 3650 -}}
{{- $host := include "drover.hub.etcdHost" . -}}
{{- $server := include "drover.storedSecret" (list . "-hub-etcd") | fromJson -}}
{{- $client := include "drover.storedSecret" (list . "-hub-etcd-client") | fromJson -}}
{{- $isPair := eq (get $server.files "ca.crt") (get $client.files "ca.crt") -}}
{{- if not (and $isPair (include "drover.isCurrent" (dict "stored" $server "issuedFor" $host "days" $days))) -}}
  {{- $ca := genCA "drover-etcd-ca" $days -}}
  {{- $new := genSignedCert "etcd" (list "127.0.0.1") (list $host) $days $ca -}}
  {{- $server = dict "files" (dict "ca.crt" $ca.Cert "tls.crt" $new.Cert "tls.key" $new.Key) -}}
  {{- $server = merge $server (dict "issuedFor" $host "expires" (include "drover.expiry" $days)) -}}
  {{- $new = genSignedCert "kube-apiserver" nil nil $days $ca -}}
  {{- $client = dict "files" (dict "ca.crt" $ca.Cert "tls.crt" $new.Cert "tls.key" $new.Key) -}}
{{- end -}}
{{- dict "etcd" $server "etcd-client" (pick $client "files") | toJson -}}
{{- end -}}
