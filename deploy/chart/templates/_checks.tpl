{{/* The rules between values, for which the schema's messages would be hard to read. */}}
{{- define "drover.checks" -}}
{{- $hub := .Values.hub -}}
{{- $gateway := .Values.gateway -}}
{{- if and $hub.enabled $hub.kubeconfigSecret -}}
  {{- fail "hub.enabled and hub.kubeconfigSecret name two different hubs; set only one" -}}
{{- end -}}
{{- if and (not $hub.enabled) (or $hub.url $hub.oidc.issuerURL $hub.etcd.external.servers (values $hub.keys | compact)) -}}
  {{- fail "hub.url, hub.oidc, hub.keys and hub.etcd are for the chart's own hub; set hub.enabled=true, or hub.kubeconfigSecret without them" -}}
{{- end -}}
{{- if and (not $hub.enabled) (not $hub.kubeconfigSecret) (include "drover.name" . | printf "%s-hub" | lookup "apps/v1" "Deployment" .Release.Namespace) -}}
  {{- fail "this release runs a hub, and these values would stop it and make this cluster the hub; pass your values file, or uninstall first" -}}
{{- end -}}
{{- if and .Values.install.kubeconfigSecret (not $hub.kubeconfigSecret) -}}
  {{- fail "install.kubeconfigSecret is for a hub elsewhere; set hub.kubeconfigSecret too" -}}
{{- end -}}
{{- if and (not .Values.serviceAccount.create) (not .Values.serviceAccount.name) -}}
  {{- fail "serviceAccount.create is false; name your account in serviceAccount.name" -}}
{{- end -}}
{{- if ne (empty $hub.oidc.issuerURL) (empty $hub.oidc.clientID) -}}
  {{- fail "hub.oidc.issuerURL and hub.oidc.clientID go together; set both" -}}
{{- end -}}
{{- if ne (empty $hub.etcd.external.servers) (empty $hub.etcd.external.secretName) -}}
  {{- fail "hub.etcd.external.servers and hub.etcd.external.secretName go together; set both" -}}
{{- end -}}
{{- range $name, $service := dict "hub" $hub.service "gateway" $gateway.service -}}
  {{- if and $service.nodePort (eq $service.type "ClusterIP") -}}
    {{- fail (printf "%[1]s.service.nodePort needs %[1]s.service.type NodePort or LoadBalancer" $name) -}}
  {{- end -}}
  {{- if and $service.loadBalancerSourceRanges (ne $service.type "LoadBalancer") -}}
    {{- fail (printf "%[1]s.service.loadBalancerSourceRanges needs %[1]s.service.type LoadBalancer" $name) -}}
  {{- end -}}
{{- end -}}
{{- if and (not $gateway.enabled) (or $gateway.url $gateway.tls.existingSecret) -}}
  {{- fail "gateway.url and gateway.tls are for the gateway; set gateway.enabled=true" -}}
{{- end -}}
{{- if and $gateway.tls.existingSecret $gateway.extraHosts -}}
  {{- fail "gateway.extraHosts has no effect with gateway.tls.existingSecret; name the hosts where you make that certificate" -}}
{{- end -}}
{{- if and $hub.enabled (not $hub.images.registry) -}}
  {{- fail "hub.enabled needs hub.images.registry: the Kubernetes project's, with which `kubeadm config images list` starts each line, or a mirror of it" -}}
{{- end -}}
{{- if and (not $hub.createSecrets) (values $hub.keys | compact) -}}
  {{- fail "hub.keys has no effect with hub.createSecrets=false; give the keys where you make the Secrets" -}}
{{- end -}}
{{- end -}}
