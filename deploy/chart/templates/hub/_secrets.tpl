{{/* All the hub's Secrets by the ends of their names, as JSON. Each template must see the same ones, so they are kept. */}}
{{- define "drover.hub.secrets" -}}
{{- if not (hasKey .Values "_hubSecrets") -}}
  {{- $_ := include "drover.hub.makeSecrets" . | set .Values "_hubSecrets" -}}
{{- end -}}
{{- get .Values "_hubSecrets" -}}
{{- end -}}

{{- define "drover.hub.makeSecrets" -}}
{{- /* Helm renders this folder first, and a mistake in the values is the better thing to report. */ -}}
{{- include "drover.checks" . -}}
{{- $hub := .Values.hub -}}
{{- $keys := include "drover.hub.keys" . | fromJson -}}

{{- /*
Tokens, because Helm can put no group in a certificate, and so make no admin with one. They follow from the CA's key, so
that the admin's kubeconfig outlasts a rebuild.
*/ -}}
{{- $tokens := dict -}}
{{- range list "admin" "controllers" "drover" -}}
  {{- $_ := printf "%s %d %s" . (int $hub.tokenGeneration) (get $keys "ca.key") | sha256sum | set $tokens . -}}
{{- end -}}
{{- $inside := dict "ca" (get $keys "ca.crt") "server" (printf "https://%s:%d" (include "drover.hub.host" .) (int $hub.service.port)) -}}
{{- $outside := dict "ca" (get $keys "ca.crt") "server" ($hub.url | default "https://127.0.0.1:6443" | trimSuffix "/") -}}

{{- $server := include "drover.servingCertificate" (dict
  "stored" (include "drover.storedSecret" (list . "-hub-server") | fromJson)
  "subject" "drover-hub"
  "ca" $keys
  "host" (include "drover.hub.host" .)
  "values" $hub) | fromJson -}}
{{- $_ := get $keys "signing.key" | set $server.files "signing.key" -}}
{{- $_ := include "drover.hub.tokenFile" $tokens | set $server.files "tokens.csv" -}}
{{- $_ := get $keys "encryption.key" | include "drover.hub.encryption" | set $server.files "encryption.yaml" -}}

{{- $secrets := dict
  "keys" (dict "files" $keys)
  "server" $server
  "admin" (dict "files" (dict
    "kubeconfig" (include "drover.hub.kubeconfig" (list $outside $tokens.admin))
    "in-cluster" (include "drover.hub.kubeconfig" (list $inside $tokens.admin))))
  "controllers" (dict "files" (merge (pick $keys "ca.crt" "signing.key") (dict
    "kubeconfig" (include "drover.hub.kubeconfig" (list $inside $tokens.controllers)))))
  "drover" (dict "files" (dict
    "kubeconfig" (include "drover.hub.kubeconfig" (list $inside $tokens.drover)))) -}}
{{- if not $hub.etcd.external.servers -}}
  {{- $secrets = include "drover.hub.etcdSecrets" . | fromJson | merge $secrets -}}
{{- end -}}
{{- toJson $secrets -}}
{{- end -}}

{{/* Changes when a pod must restart for its Secrets. Takes the root and the ends of their names. */}}
{{- define "drover.hub.checksum" -}}
{{- $root := first . -}}
{{- $content := list (int $root.Values.hub.tokenGeneration) -}}
{{- if $root.Values.hub.createSecrets -}}
  {{- $secrets := include "drover.hub.secrets" $root | fromJson -}}
  {{- $content = list -}}
  {{- range rest . -}}
    {{- $content = dig . "files" dict $secrets | append $content -}}
  {{- end -}}
{{- end -}}
{{- toJson $content | sha256sum -}}
{{- end -}}

{{- define "drover.hub.tokenFile" -}}
{{ .admin }},admin,admin,system:masters
{{ .controllers }},system:kube-controller-manager,controllers
{{ .drover }},system:drover,drover
{{ end -}}

{{/*
ManifestWorks hold the Secrets that go to pull edges. The second provider only reads, so that a snapshot from a hub
without encryption can be restored.
*/}}
{{- define "drover.hub.encryption" -}}
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources: [secrets, manifestworks.work.open-cluster-management.io]
    providers:
      - secretbox:
          keys: [{name: key-1, secret: {{ trim . | quote }}}]
      - identity: {}
{{ end -}}

{{/* Takes a server with its CA, and a token. */}}
{{- define "drover.hub.kubeconfig" -}}
apiVersion: v1
kind: Config
current-context: drover-hub
clusters:
  - name: drover-hub
    cluster:
      server: {{ (first .).server | quote }}
      certificate-authority-data: {{ (first .).ca | b64enc }}
users:
  - name: drover-hub
    user:
      token: {{ last . | quote }}
contexts:
  - name: drover-hub
    context: {cluster: drover-hub, user: drover-hub}
{{ end -}}
