package dev.drover.revision;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.rollout.rules.RolloutRequest;
import dev.drover.state.HubQueries;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds each policy's rollout record, revision packs and RolloutRequests in the hub's cache. Thread-safe. */
public final class StoredRolloutIndex {
    private final HubQueries hub;
    private final Cache<HubObject, Optional<ObjectKey>> owners = IdentityCaches.create();
    private final Cache<HubObject, RevisionStore.Pack> packs = IdentityCaches.create();
    private final Cache<HubObject, Optional<RolloutRecord>> records = IdentityCaches.create();
    private final Cache<HubObject, RolloutRequest> requests = IdentityCaches.create();

    @GuardedBy("this")
    private long configMapEdits = -1;

    @GuardedBy("this")
    private Map<String, List<HubObject>> configMapsByUid = Map.of();

    @GuardedBy("this")
    private final Map<String, RevisionStore> storesByUid = new HashMap<>();

    public StoredRolloutIndex(HubQueries hub) {
        this.hub = hub;
    }

    /** Whether the cache is known to hold all that is stored. Until then, an absence proves nothing. */
    public boolean isListed() {
        return hub.hasSynced() && hub.syncState(Kind.CONFIG_MAP).isComplete();
    }

    /** The policy that a hub object belongs to, if the object is a rollout record, a pack or a RolloutRequest. */
    public Optional<ObjectKey> policyOf(ObjectKey key) {
        if (key.is(Kind.ROLLOUT_REQUEST)) {
            return hub.get(key)
                    .map(object -> requests.get(object, RolloutRequest::of).policy());
        }
        return configMapOfRollout(key).flatMap(this::ownerOf);
    }

    private Optional<HubObject> configMapOfRollout(ObjectKey key) {
        return key.is(Kind.CONFIG_MAP) && key.namespace().equals(Ownership.SYSTEM_NAMESPACE)
                ? hub.get(key).filter(object -> object.labels().containsKey(RolloutConfigMaps.POLICY_UID))
                : Optional.empty();
    }

    private Optional<ObjectKey> ownerOf(HubObject configMap) {
        return owners.get(configMap, same -> ObjectKey.parse(configMap.annotation(RolloutConfigMaps.POLICY)));
    }

    public synchronized StoredRollout of(HubObject policy) {
        ObjectKey recordKey = RolloutConfigMaps.record(policy.uid());
        List<RevisionStore.Pack> now = configMaps().getOrDefault(policy.uid(), List.of()).stream()
                .filter(configMap -> !configMap.key().equals(recordKey))
                .map(configMap -> packs.get(configMap, RevisionStore.Pack::read))
                .toList();
        RevisionStore store = storesByUid.compute(
                policy.uid(), (same, old) -> old != null && old.packs().equals(now) ? old : new RevisionStore(now));
        Optional<HubObject> recordObject = hub.get(recordKey);
        List<RolloutRequest> all = requestsOf(policy.key());
        Instant created = all.isEmpty() ? Instant.EPOCH : policy.created();
        return new StoredRollout(
                store,
                recordObject,
                recordObject.flatMap(object -> records.get(object, RolloutRecordCodec::read)),
                all.stream()
                        .filter(request -> !request.created().isBefore(created))
                        .toList());
    }

    /** The RolloutRequests that name a policy, oldest first, whether or not the policy exists. */
    public List<RolloutRequest> requestsOf(ObjectKey policy) {
        return hub.keys(Kind.ROLLOUT_REQUEST).stream()
                .flatMap(key -> hub.get(key).stream())
                .map(object -> requests.get(object, RolloutRequest::of))
                .filter(request -> request.policy().equals(policy))
                .sorted(RolloutRequest.OLDEST_FIRST)
                .toList();
    }

    /** The ConfigMaps that were stored under a policy's name, for any UID but this one. */
    public synchronized List<HubObject> configMapsOfOthers(ObjectKey policy, String uid) {
        return configMaps().entrySet().stream()
                .filter(each -> !each.getKey().equals(uid))
                .flatMap(each -> each.getValue().stream())
                .filter(configMap -> ownerOf(configMap).equals(Optional.of(policy)) && !configMap.isDeleting())
                .toList();
    }

    @GuardedBy("this")
    private Map<String, List<HubObject>> configMaps() {
        long edits = hub.editCount(Kind.CONFIG_MAP);
        if (edits != configMapEdits) {
            configMapEdits = edits;
            configMapsByUid = hub.keys(Kind.CONFIG_MAP).stream()
                    .flatMap(key -> configMapOfRollout(key).stream())
                    .sorted(Comparator.comparing(HubObject::key))
                    .collect(Collectors.groupingBy(
                            each -> each.labels().getOrDefault(RolloutConfigMaps.POLICY_UID, "")));
            storesByUid.keySet().retainAll(configMapsByUid.keySet());
        }
        return configMapsByUid;
    }
}
