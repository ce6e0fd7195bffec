package dev.drover.revision;

import dev.drover.core.HubObject;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.rollout.rules.RolloutRequest;
import dev.drover.rollout.rules.StorageQuota;
import java.util.List;
import java.util.Optional;

/**
 * What the hub's cache holds of one policy's rollout.
 *
 * @param recordObject the ConfigMap for the record, even if that is damaged
 * @param requests the RolloutRequests that name the policy, oldest first
 * @param quota what the policies of the same team store in all
 */
public record StoredRollout(
        RevisionStore store,
        Optional<HubObject> recordObject,
        Optional<RolloutRecord> record,
        List<RolloutRequest> requests,
        StorageQuota quota) {}
