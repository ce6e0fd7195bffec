apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: mailboxindexes.drover.dev
spec:
  group: drover.dev
  scope: Namespaced
  names:
    kind: MailboxIndex
    listKind: MailboxIndexList
    plural: mailboxindexes
    singular: mailboxindex
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Count, type: integer, jsonPath: .spec.count}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            A MailboxIndex tells a pull edge's agent which ManifestWorks make up its mailbox, and which copies to keep
            as they are or to withdraw. Only Drover writes it.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Its field "format" says how the rest is to be read. An agent obeys no format that it does not know.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              x-kubernetes-map-type: atomic
