package dev.drover.cli.command;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.cli.hub.StatusCondition;
import dev.drover.cli.output.RolloutOverview;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.hub.ReadOnlyHubWatcher;
import dev.drover.kube.ClientExceptions;
import dev.drover.placement.PlacementIndex;
import dev.drover.spi.Policy;
import dev.drover.state.CopyIndex;
import dev.drover.state.HubQueries;
import dev.drover.status.PolicyInputDigester;
import dev.drover.status.rules.InputDigestHistory;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides whether one policy is Ready for what the hub held when {@code drover wait} started, or something newer. */
final class PolicyWaiter {
    static final Kind PROPAGATION = new Kind(Kind.EDGE.group(), "Propagation");

    private final ObjectKey key;
    private final ReadOnlyHubWatcher watcher;
    private final HubQueries hub;
    private final PolicyInputDigester inputs;
    private final InputDigestHistory history = new InputDigestHistory();

    PolicyWaiter(String name, ReadOnlyHubWatcher watcher) {
        this.key = new ObjectKey(PROPAGATION, "", name);
        this.watcher = watcher;
        this.hub = watcher.hubCache();
        this.inputs = new PolicyInputDigester(hub, new PlacementIndex(watcher.hubCache(), new CopyIndex()));
    }

    String name() {
        return key.name();
    }

    /** Whether the decision needs this kind. Until the policy has been listed, it needs only the policies. */
    boolean needs(ApiResource resource) {
        Policy policy = hub.policies().get(key);
        return policy == null ? resource.kind().equals(PROPAGATION) : inputs.dependsOn(policy, resource);
    }

    private Stream<Kind> neededKinds() {
        return hub.discovery().resources().values().stream().filter(this::needs).map(ApiResource::kind);
    }

    /** The kinds that are left out of the decision, because the account may not read them. */
    List<Kind> forbiddenKinds() {
        return neededKinds().filter(watcher::isForbidden).toList();
    }

    private List<Kind> unlistedKinds() {
        return neededKinds()
                .filter(kind -> !hub.hasListed(kind) && !watcher.isForbidden(kind))
                .toList();
    }

    /** Whether the first list of some needed kind has neither ended nor failed. */
    boolean isListing() {
        return unlistedKinds().stream().anyMatch(kind -> watcher.failure(kind).isEmpty());
    }

    /** Records the hub's current state, and returns why the wait is not over. Throws if it never can be. */
    Optional<String> notReadyReason() {
        requireReadable(PROPAGATION);
        boolean isListed = hub.hasListed(PROPAGATION); // Read first, or the list could end after the miss.
        Policy policy = hub.policies().get(key);
        if (isListed && policy == null) {
            throw new DroverException("the hub has no Propagation " + name() + "; `drover status` lists those it has");
        }
        List<Kind> unlisted = unlistedKinds();
        if (policy == null || !unlisted.isEmpty()) {
            Kind kind = unlisted.isEmpty() ? PROPAGATION : unlisted.get(0);
            Optional<String> cause = watcher.failure(kind).map(failure -> ": " + ClientExceptions.describe(failure));
            return Optional.of("the hub has not listed " + kind + cause.orElse(""));
        }
        history.add(
                neededKinds().filter(hub::hasListed).map(Kind::toString).collect(toSet()),
                inputs.digests(policy, hub.keys().toList()));
        return checkStatus(asJson());
    }

    private Optional<String> checkStatus(JsonNode policy) {
        StatusCondition ready = StatusCondition.of(policy, "Ready");
        if (!ready.isTrue()) {
            return Optional.of(rolloutUnderWay()
                    .map(rollout -> explain(ready.message(), rollout))
                    .orElse(ready.message()));
        }
        Map<String, String> reported = Json.stringMap(policy.path("status").path(PolicyInputDigester.STATUS_FIELD));
        if (reported.isEmpty()) {
            return Optional.of("its copies are ready, but others have yet to be withdrawn,"
                    + " or the hub's Drover and CRDs are older than this command");
        }
        reported.keySet().forEach(kind -> requireReadable(Kind.parse(kind)));
        List<String> outdated = history.outdatedKinds(reported);
        return outdated.isEmpty()
                ? Optional.empty()
                : Optional.of("Drover has not reported on the latest change of " + MessageText.firstFew(outdated)
                        + "; is `drover run` running?");
    }

    /** The policy's rollout, if it has one that waits for something. */
    Optional<RolloutOverview> rolloutUnderWay() {
        return Optional.of(new PolicyRolloutStatus(asJson()))
                .filter(PolicyRolloutStatus::hasRollout)
                .map(RolloutOverview::of)
                .filter(RolloutOverview::isUnderWay);
    }

    /** Adds what the rollout waits for to the message of Ready, which may already end with it. */
    private static String explain(String notReady, RolloutOverview rollout) {
        String wait = rollout.describe(Instant.now());
        return notReady.contains(rollout.message())
                ? notReady.replace(rollout.message(), wait)
                : notReady + "; " + wait;
    }

    private void requireReadable(Kind kind) {
        if (watcher.isForbidden(kind)) {
            throw new DroverException("cannot tell whether " + name() + " is up to date without reading " + kind
                    + "; use an account that may list that kind in all namespaces");
        }
        if (hub.discovery().failedGroups().contains(kind.group())) {
            throw new DroverException("the hub's API group " + kind.group() + " is unavailable; try again");
        }
    }

    /** The policy with its status, as the hub serves it. */
    ObjectNode asJson() {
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
