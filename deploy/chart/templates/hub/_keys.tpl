{{/*
The keys that must never change by accident, as JSON. Each is the one given, or else the one stored, or else new.
*/}}
{{- define "drover.hub.keys" -}}
{{- $name := include "drover.name" . -}}
{{- $namespace := .Release.Namespace -}}
{{- $given := .Values.hub.keys -}}
{{- $stored := (include "drover.hub.stored" (list . "keys") | fromJson).files -}}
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

{{- /* Looking up a list gives nothing only when there is no cluster to ask. A missing Secret then proves nothing. */ -}}
{{- if and (lt (len $keys) 4) (not (lookup "v1" "ServiceAccount" $namespace "")) -}}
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

{{/* One of the hub's Secrets as the cluster has it, as JSON. Takes the root and the end of its name. */}}
{{- define "drover.hub.stored" -}}
{{- $root := first . -}}
{{- $secret := lookup "v1" "Secret" $root.Release.Namespace (printf "%s-hub-%s" (include "drover.name" $root) (last .)) -}}
{{- $files := dict -}}
{{- range $file, $value := $secret.data -}}
  {{- $_ := b64dec $value | set $files $file -}}
{{- end -}}
{{- dict
  "files" $files
  "issuedFor" (dig "metadata" "annotations" "drover.dev/issued-for" "" $secret)
  "expires" (dig "metadata" "annotations" "drover.dev/expires" "" $secret) | toJson -}}
{{- end -}}

{{/*
Not empty if a stored certificate will do: it was issued for the same things, and half its life is left. Helm cannot
read a certificate, so its Secret's annotations say both.
*/}}
{{- define "drover.hub.isCurrent" -}}
{{- $left := sub (toDate "2006-01-02T15:04:05Z07:00" .stored.expires | unixEpoch) (now | unixEpoch) -}}
{{- if and (eq .stored.issuedFor .issuedFor) (gt $left (mul .days 43200)) }}true{{ end -}}
{{- end -}}

{{/* The time so many days from now. */}}
{{- define "drover.hub.expiry" -}}
{{- dateInZone "2006-01-02T15:04:05Z07:00" (now | dateModify (printf "%dh" (mul . 24))) "UTC" -}}
{{- end -}}

{{/* The API server's certificate, in the form of drover.hub.stored. Takes the root and the keys. */}}
{{- define "drover.hub.servingCertificate" -}}
{{- $root := first . -}}
{{- $keys := last . -}}
{{- $hub := $root.Values.hub -}}
{{- $hosts := concat (list (include "drover.hub.host" $root) "localhost" "127.0.0.1") $hub.extraHosts -}}
{{- with $hub.url -}}
  {{- $hosts = append $hosts (urlParse .).hostname -}}
{{- end -}}
{{- $addresses := list -}}
{{- $names := list -}}
{{- range $hosts | uniq | sortAlpha -}}
  {{- if regexMatch "^[0-9.]+$|:" . }}{{ $addresses = append $addresses . }}{{ else }}{{ $names = append $names . }}{{ end -}}
{{- end -}}
{{- $issuedFor := list (get $keys "ca.crt") $addresses $names | toJson | sha256sum -}}
{{- $stored := include "drover.hub.stored" (list $root "server") | fromJson -}}
{{- if include "drover.hub.isCurrent" (dict "stored" $stored "issuedFor" $issuedFor "days" $hub.certificateDays) -}}
  {{- pick $stored.files "tls.crt" "tls.key" | set $stored "files" | toJson -}}
{{- else -}}
  {{- $ca := buildCustomCert (get $keys "ca.crt" | b64enc) (get $keys "ca.key" | b64enc) -}}
  {{- $new := genSignedCert "drover-hub" $addresses $names (int $hub.certificateDays) $ca -}}
  {{- dict
    "files" (dict "tls.crt" $new.Cert "tls.key" $new.Key)
    "issuedFor" $issuedFor
    "expires" (include "drover.hub.expiry" $hub.certificateDays) | toJson -}}
{{- end -}}
{{- end -}}

{{/*
The Secrets of etcd and its client, as JSON. They have a CA of their own, whose key is thrown away, so that nothing that
the hub's CA signs can reach etcd.
*/}}
{{- define "drover.hub.etcdSecrets" -}}
{{- $days := 3650 -}}
{{- $host := include "drover.hub.etcdHost" . -}}
{{- $server := include "drover.hub.stored" (list . "etcd") | fromJson -}}
{{- $client := include "drover.hub.stored" (list . "etcd-client") | fromJson -}}
{{- $isPair := eq (get $server.files "ca.crt") (get $client.files "ca.crt") -}}
{{- if not (and $isPair (include "drover.hub.isCurrent" (dict "stored" $server "issuedFor" $host "days" $days))) -}}
  {{- $ca := genCA "drover-etcd-ca" $days -}}
  {{- $new := genSignedCert "etcd" (list "127.0.0.1") (list $host) $days $ca -}}
  {{- $server = dict "files" (dict "ca.crt" $ca.Cert "tls.crt" $new.Cert "tls.key" $new.Key) -}}
  {{- $server = merge $server (dict "issuedFor" $host "expires" (include "drover.hub.expiry" $days)) -}}
  {{- $new = genSignedCert "kube-apiserver" nil nil $days $ca -}}
  {{- $client = dict "files" (dict "ca.crt" $ca.Cert "tls.crt" $new.Cert "tls.key" $new.Key) -}}
{{- end -}}
{{- dict "etcd" $server "etcd-client" (pick $client "files") | toJson -}}
{{- end -}}
