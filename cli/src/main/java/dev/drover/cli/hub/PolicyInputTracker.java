package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.hub.ReadOnlyHubWatcher;
import dev.drover.placement.PlacementIndex;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import dev.drover.status.PolicyInputDigester;
import dev.drover.status.rules.InputDigestHistory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows the hub objects that one policy's copies depend on, to tell whether the policy's status describes them. It
 * leaves out the kinds that the account may not list. Only the command's own thread calls it.
 */
public final class PolicyInputTracker {
    private final ObjectKey key;
    private final ReadOnlyHubWatcher watcher;
    private final HubQueries hub;
    private final PolicyInputDigester inputs;
    private final InputDigestHistory history = new InputDigestHistory();

    /** The placements must be those of the watcher's cache. */
    public PolicyInputTracker(ObjectKey policy, ReadOnlyHubWatcher watcher, PlacementIndex placements) {
        this.key = policy;
        this.watcher = watcher;
        this.hub = watcher.hubCache();
        this.inputs = new PolicyInputDigester(hub, placements);
    }

    /** Whether the digests need this kind. Until the policy has been listed, they need only the policies. */
    public boolean needs(ApiResource resource) {
        Policy policy = hub.policies().get(key);
        return policy == null ? key.is(resource.kind()) : inputs.dependsOn(policy, resource);
    }

    private Stream<Kind> neededKinds() {
        return hub.discovery().resources().values().stream().filter(this::needs).map(ApiResource::kind);
    }

    /** The needed kinds that the account may not read. */
    public List<Kind> forbiddenKinds() {
        return neededKinds().filter(watcher::isForbidden).toList();
    }

    /** The needed kinds that have not been listed, though the hub has not forbidden that. */
    public List<Kind> unlistedKinds() {
        return neededKinds()
                .filter(kind -> !hub.hasListed(kind) && !watcher.isForbidden(kind))
                .toList();
    }

    /** Whether the first list of some needed kind has neither ended nor failed. */
    public boolean isListing() {
        return unlistedKinds().stream().anyMatch(kind -> watcher.failure(kind).isEmpty());
    }

    /** Remembers the hub's present state. Call it once the needed kinds are listed. */
    public void record(Policy policy) {
        Set<Kind> listed = neededKinds().filter(hub::hasListed).collect(Collectors.toSet());
        history.add(
                PolicyInputDigester.namesComputableFrom(key, listed),
                inputs.digests(policy, hub.keys().toList()));
    }

    /** The digests in a policy's status. There are none unless the policy is Ready. */
    public static Map<String, String> reportedBy(JsonNode policy) {
        return Json.stringMap(policy.path("status").path(PolicyInputDigester.STATUS_FIELD));
    }

    /** The kinds for which a status's digests are those of no state that was recorded. */
    public List<Kind> outdatedKinds(Map<String, String> reported) {
        return history.outdatedKinds(reported).stream()
                .map(PolicyInputDigester::kindOf)
                .distinct()
                .toList();
    }

    /** The policy with its status, as the hub serves it. An empty object if the cache lacks the policy. */
    public ObjectNode policyJson() {
        HubObject object = hub.get(key).orElse(null);
        if (object == null) {
            return Json.object();
        }
        ObjectNode policy =
                object.content().tree().set("status", object.status().tree());
        policy.withObjectProperty("metadata").put("generation", object.generation());
        return policy;
    }
}
