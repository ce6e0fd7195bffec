package dev.drover.revision;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.team.Teams;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.rollout.rules.RolloutRequest;
import dev.drover.rollout.rules.StorageQuota;
import dev.drover.state.HubQueries;
import java.time.Instant;
import java.util.ArrayList;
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

    /** By the namespace of their policy, which is empty for an admin's. */
    @GuardedBy("this")
    private Map<String, List<HubObject>> configMapsByTeam = Map.of();

    @GuardedBy("this")
    private long requestEdits = -1;

    @GuardedBy("this")
    private Map<ObjectKey, List<ObjectKey>> requestsByPolicy = Map.of();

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

    public StoredRollout of(HubObject policy) {
        RevisionStore store = storeOf(policy.uid());
        Optional<HubObject> recordObject = hub.get(RolloutConfigMaps.record(policy.uid()));
        List<RolloutRequest> all = requestsOf(policy.key());
        Instant created = all.isEmpty() ? Instant.EPOCH : policy.created();
        return new StoredRollout(
                store,
                recordObject,
                recordObject.flatMap(object -> records.get(object, RolloutRecordCodec::read)),
                all.stream()
                        .filter(request -> !request.created().isBefore(created))
                        .toList(),
                Teams.isTeamPolicy(policy.key()) ? quotaOf(policy.key().namespace()) : StorageQuota.UNUSED);
    }

    private synchronized RevisionStore storeOf(String policyUid) {
        refreshConfigMaps();
        ObjectKey recordKey = RolloutConfigMaps.record(policyUid);
        List<RevisionStore.Pack> now = configMapsByUid.getOrDefault(policyUid, List.of()).stream()
                .filter(configMap -> !configMap.key().equals(recordKey))
                .map(configMap -> packs.get(configMap, RevisionStore.Pack::read))
                .toList();
        return storesByUid.compute(
                policyUid, (same, old) -> old != null && old.packs().equals(now) ? old : new RevisionStore(now));
    }

    private StorageQuota quotaOf(String team) {
        return new StorageQuota(configMapsOf(team).stream()
                .mapToLong(configMap ->
                        StorageQuota.charge(configMap.content().text().length()))
                .sum());
    }

    /** The RolloutRequests that name a policy, oldest first, whether or not the policy exists. */
    public List<RolloutRequest> requestsOf(ObjectKey policy) {
        return requestKeysOf(policy).stream()
                .flatMap(key -> hub.get(key).stream())
                .map(object -> requests.get(object, RolloutRequest::of))
                .filter(request -> request.policy().equals(policy))
                .sorted(RolloutRequest.OLDEST_FIRST)
                .toList();
    }

    /** The index has only keys, since Drover's answer to a request does not count as an edit. */
    private synchronized List<ObjectKey> requestKeysOf(ObjectKey policy) {
        long edits = hub.editCount(Kind.ROLLOUT_REQUEST);
        if (edits != requestEdits) {
            requestEdits = edits;
            Map<ObjectKey, List<ObjectKey>> byPolicy = new HashMap<>();
            for (ObjectKey key : hub.keys(Kind.ROLLOUT_REQUEST)) {
                policyOf(key)
                        .ifPresent(named -> byPolicy.computeIfAbsent(named, same -> new ArrayList<>(1))
                                .add(key));
            }
            requestsByPolicy = byPolicy;
        }
        return requestsByPolicy.getOrDefault(policy, List.of());
    }

    /** The ConfigMaps that were stored under a policy's name, for any UID but this one. */
    public List<HubObject> configMapsOfOthers(ObjectKey policy, String uid) {
        return configMapsOf(policy.namespace()).stream()
                .filter(configMap -> !policyUidOf(configMap).equals(uid))
                .filter(configMap -> ownerOf(configMap).equals(Optional.of(policy)) && !configMap.isDeleting())
                .toList();
    }

    private static String policyUidOf(HubObject configMap) {
        return configMap.labels().getOrDefault(RolloutConfigMaps.POLICY_UID, "");
    }

    private synchronized List<HubObject> configMapsOf(String team) {
        refreshConfigMaps();
        return configMapsByTeam.getOrDefault(team, List.of());
    }

    @GuardedBy("this")
    private void refreshConfigMaps() {
        long edits = hub.editCount(Kind.CONFIG_MAP);
        if (edits != configMapEdits) {
            configMapEdits = edits;
            List<HubObject> all = hub.keysIn(Ownership.SYSTEM_NAMESPACE).stream()
                    .flatMap(key -> configMapOfRollout(key).stream())
                    .sorted(Comparator.comparing(HubObject::key))
                    .toList();
            configMapsByUid = all.stream().collect(Collectors.groupingBy(StoredRolloutIndex::policyUidOf));
            configMapsByTeam = all.stream()
                    .collect(Collectors.groupingBy(
                            each -> ownerOf(each).map(ObjectKey::namespace).orElse("")));
            storesByUid.keySet().retainAll(configMapsByUid.keySet());
        }
    }
}
