# Open Cluster Management's kind, for a hub that does not have it. `drover install` leaves any other definition alone.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: managedclusters.cluster.open-cluster-management.io
  labels:
    drover.dev/installed: "true"
spec:
  group: cluster.open-cluster-management.io
  scope: Cluster
  names:
    kind: ManagedCluster
    listKind: ManagedClusterList
    plural: managedclusters
    singular: managedcluster
    shortNames: [mcl, mcls]
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            A ManagedCluster gives the EdgeCluster of the same name further labels for KubeStellar's selectors, and
            labels and annotations for its templates.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Open Cluster Management's, such as hubAcceptsClient and taints. Drover does not read it.
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              description: Open Cluster Management's. Drover neither reads nor writes it.
              type: object
              x-kubernetes-preserve-unknown-fields: true
