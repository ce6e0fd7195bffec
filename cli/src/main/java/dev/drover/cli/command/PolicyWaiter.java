package dev.drover.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.PolicyInputTracker;
import dev.drover.cli.hub.PolicyNames;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.cli.hub.StatusCondition;
import dev.drover.cli.output.RolloutOverview;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.hub.ReadOnlyHubWatcher;
import dev.drover.kube.ClientExceptions;
import dev.drover.placement.PlacementIndex;
import dev.drover.spi.Policy;
import dev.drover.state.CopyIndex;
import dev.drover.state.HubQueries;
import dev.drover.status.PolicyInputDigester;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether one policy is Ready for what the hub held when {@code drover wait} started, or something newer. */
final class PolicyWaiter {
    private final ObjectKey key;
    private final ReadOnlyHubWatcher watcher;
    private final HubQueries hub;
    private final PolicyInputTracker inputs;

    PolicyWaiter(ObjectKey policy, ReadOnlyHubWatcher watcher) {
        this.key = policy;
        this.watcher = watcher;
        this.hub = watcher.hubCache();
        this.inputs = new PolicyInputTracker(policy, watcher, new PlacementIndex(watcher.hubCache(), new CopyIndex()));
    }

    String name() {
        return PolicyNames.title(key);
    }

    /** Starts the watches that the decision needs, and restarts broken ones. */
    void syncWatches() {
        watcher.syncWatches(inputs::needs);
    }

    boolean isListing() {
        return inputs.isListing();
    }

    /** For a Propagation, the kinds that its rules could select, and that the account may not list. */
    List<Kind> forbiddenKinds() {
        return inputs.forbiddenKinds().stream()
                .filter(kind -> !Teams.isTeamPolicy(key) && !kind.equals(Kind.EDGE_GRANT))
                .toList();
    }

    /** For a TeamPropagation, the kinds of which it has objects, and that the account may not list. */
    List<Kind> uncheckedKinds() {
        return PolicyInputTracker.reportedBy(asJson()).keySet().stream()
                .map(PolicyInputDigester::kindOf)
                .filter(kind -> !kind.equals(Kind.EDGE) && watcher.isForbidden(kind))
                .toList();
    }

    /** Records the hub's current state, and returns why the wait is not over. Throws if it never can be. */
    Optional<String> notReadyReason() {
        requireReadable(key.kind());
        boolean isListed = hub.hasListed(key.kind()); // Read first, or the list could end after the miss.
        Policy policy = hub.policies().get(key);
        if (isListed && policy == null) {
            throw PolicyNames.notFound(key);
        }
        List<Kind> unlisted = inputs.unlistedKinds();
        if (policy == null || !unlisted.isEmpty()) {
            Kind kind = unlisted.isEmpty() ? key.kind() : unlisted.get(0);
            Optional<String> cause = watcher.failure(kind).map(failure -> ": " + ClientExceptions.describe(failure));
            return Optional.of("the hub has not listed " + kind + cause.orElse(""));
        }
        inputs.record(policy);
        return checkStatus(asJson());
    }

    private Optional<String> checkStatus(JsonNode policy) {
        StatusCondition ready = StatusCondition.of(policy, "Ready");
        if (!ready.isTrue()) {
            return Optional.of(rolloutUnderWay()
                    .map(rollout -> explain(ready.message(), rollout))
                    .orElse(ready.message()));
        }
        Map<String, String> reported = PolicyInputTracker.reportedBy(policy);
        if (reported.isEmpty()) {
            return Optional.of("its copies are ready, but others have yet to be withdrawn,"
                    + " or the hub's Drover and CRDs are older than this command");
        }
        reported.keySet().forEach(name -> requireReadable(PolicyInputDigester.kindOf(name)));
        List<Kind> outdated = inputs.outdatedKinds(reported);
        String grants = !Teams.isTeamPolicy(key) && watcher.isForbidden(Kind.EDGE_GRANT)
                ? " If the rules match objects in a team's namespace, this account must also list EdgeGrants"
                : "";
        return outdated.isEmpty()
                ? Optional.empty()
                : Optional.of("Drover has not reported on the latest change of " + MessageText.firstFew(outdated)
                        + "; is `drover run` running?" + grants);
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

    /** A team's policy is waited for over the kinds that the account may list. */
    private void requireReadable(Kind kind) {
        if (watcher.isForbidden(kind) && (key.is(kind) || !Teams.isTeamPolicy(key))) {
            throw new DroverException("cannot tell whether " + name() + " is up to date without reading " + kind
                    + "; use an account that may list that kind in "
                    + (key.isNamespaced() ? key.namespace() : "all namespaces"));
        }
        if (hub.discovery().failedGroups().contains(kind.group())) {
            throw new DroverException("the hub's API group " + kind.group() + " is unavailable; try again");
        }
    }

    /** The policy with its status, as the hub serves it. */
    ObjectNode asJson() {
        return inputs.policyJson();
    }
}
