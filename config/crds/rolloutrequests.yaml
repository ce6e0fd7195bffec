apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rolloutrequests.drover.dev
spec:
  group: drover.dev
  scope: Namespaced
  names:
    kind: RolloutRequest
    listKind: RolloutRequestList
    plural: rolloutrequests
    singular: rolloutrequest
    categories: [drover]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Policy, type: string, jsonPath: .spec.policy}
        - {name: Action, type: string, jsonPath: .spec.action}
        - {name: Revision, type: integer, jsonPath: .spec.revision}
        - {name: Result, type: string, jsonPath: .status.result}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, priority: 1, jsonPath: .status.message}
      schema:
        openAPIV3Schema:
          description: >-
            A RolloutRequest approves a wave of a policy's rollout, undoes a revision, or ends an undo. One in drover-system
            is for a Propagation, and any other for a TeamPropagation of its own namespace. Drover deletes old ones.
            `drover rollout` creates them.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: What is asked for. It cannot be changed.
              type: object
              required: [policy, action, revision]
              x-kubernetes-validations:
                - rule: self == oldSelf
                  message: a RolloutRequest cannot be changed; create another
                - rule: "(self.action == 'Approve') == (has(self.wave) || (has(self.now) && self.now))"
                  message: Approve needs wave or now, and no other action takes them
                - rule: "!has(self.to) || (self.action == 'Undo' && self.to < self.revision)"
                  message: to is only for Undo, and names an earlier revision
              properties:
                policy:
                  description: The name of the Propagation, or of the TeamPropagation in this namespace.
                  type: string
                  maxLength: 253
                  pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                action:
                  description: Approve lets a wave have the revision. Undo takes the revision back. Resume ends an undo.
                  type: string
                  maxLength: 7
                  enum: [Approve, Undo, Resume]
                revision:
                  description: >-
                    The policy's present revision, which is the last in its status.revisions. A request for a revision
                    that a newer one has replaced is refused.
                  type: integer
                  format: int32
                  minimum: 1
                wave:
                  description: For Approve, the wave, counted from 1.
                  type: integer
                  format: int32
                  minimum: 1
                now:
                  description: For Approve, sets the policy's windows aside for this revision.
                  type: boolean
                to:
                  description: >-
                    For Undo, the revision to send every edge. Omitted: the newest earlier one that has passed, and was
                    not undone.
                  type: integer
                  format: int32
                  minimum: 1
            status:
              description: Drover's answer. Absent until Drover has acted on the request.
              type: object
              properties:
                result:
                  description: Accepted or Refused.
                  type: string
                message:
                  description: What Drover has done, or why it has refused.
                  type: string
