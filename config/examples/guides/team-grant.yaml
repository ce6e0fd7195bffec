# The admin's part: a namespace for the team "checkout", its rights there, and its edges. See docs/guides/teams.md.
apiVersion: v1
kind: Namespace
metadata:
  name: checkout
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: deployer
  namespace: checkout
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: team
  namespace: checkout
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
  - {kind: Group, name: checkout-developers, apiGroup: rbac.authorization.k8s.io}
  - {kind: ServiceAccount, name: deployer, namespace: checkout}
---
apiVersion: drover.dev/v1alpha1
kind: EdgeGrant
metadata:
  name: checkout
spec:
  namespaces: [checkout]
  clusters:
    matchLabels: {region: eu}
  clusterRole: edit
  podSecurity: baseline
