package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.UnsearchedKinds;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The connection, health, API discovery and watched kinds of one edge.
 *
 * @param version the edge's Kubernetes version; empty before the first contact
 * @param isConnected whether the last probe succeeded
 * @param connections how often Drover has connected to the edge
 * @param kinds the kinds in the edge's ledger, and those that could not be put there
 * @param hasLeft whether the edge is being unjoined, and its ledger is gone
 */
public record EdgeState(
        EdgeHealth health,
        String version,
        boolean isConnected,
        int connections,
        ApiDiscovery discovery,
        Map<Kind, Watched> kinds,
        boolean hasLeft,
        Agent agent,
        UnsearchedKinds unsearched) {
    public static final EdgeState INITIAL = new EdgeState(
            EdgeHealth.UNHEARD, "", false, 0, ApiDiscovery.EMPTY, Map.of(), false, Agent.NONE, UnsearchedKinds.NONE);

    public record Watched(String version, boolean isCustom, CacheSyncState syncState) {}

    /**
     * A pull edge's agent.
     *
     * @param isListed whether the agent has reported every copy on the edge at some time since the start
     * @param isCaughtUp whether it has done so for the mailbox's present index
     */
    public record Agent(String version, boolean isListed, boolean isCaughtUp) {
        /** A push edge has no agent to wait for. */
        public static final Agent NONE = new Agent("", true, true);
    }

    public EdgeState {
        kinds = Map.copyOf(kinds);
    }

    public Stream<CacheSyncState> syncStates() {
        return kinds.values().stream().map(Watched::syncState);
    }

    public Optional<Watched> watched(Kind kind) {
        return Optional.ofNullable(kinds.get(kind));
    }

    /** The kinds that cannot be listed, each with the reason. The edge may hold unobserved copies of them. */
    public Map<Kind, Problem> listingProblems() {
        Map<Kind, Problem> problems = new HashMap<>();
        kinds.forEach((kind, watched) ->
                Optional.ofNullable(watched.syncState().problem()).ifPresent(problem -> problems.put(kind, problem)));
        return problems;
    }

    /** Whether Drover cannot watch the copies of a kind, so that their last status may no longer be true. */
    public boolean isUnobservable(Kind kind) {
        return health.is(EdgeHealth.State.DOWN)
                || watched(kind).map(each -> each.syncState().problem()).isPresent();
    }

    /** Whether the edge answers, and each kind in its ledger has been listed, or has failed to be. */
    public boolean isOpen() {
        return isConnected && health.is(EdgeHealth.State.READY);
    }

    /** Whether the {@link CopyIndex} has every copy that the edge holds. */
    public boolean isFullyListed() {
        return isConnected && agent.isCaughtUp() && syncStates().allMatch(CacheSyncState::isComplete);
    }

    EdgeState with(EdgeHealth next) {
        return new EdgeState(next, version, isConnected, connections, discovery, kinds, hasLeft, agent, unsearched);
    }

    EdgeState with(ApiDiscovery next, String nextVersion) {
        return new EdgeState(health, nextVersion, isConnected, connections, next, kinds, hasLeft, agent, unsearched);
    }

    /** The state with an edited copy of {@link #kinds}. */
    EdgeState withKinds(Consumer<Map<Kind, Watched>> edit) {
        Map<Kind, Watched> next = new HashMap<>(kinds);
        edit.accept(next);
        return with(next);
    }

    EdgeState with(Map<Kind, Watched> next) {
        return new EdgeState(health, version, isConnected, connections, discovery, next, hasLeft, agent, unsearched);
    }

    EdgeState with(Agent next) {
        return new EdgeState(health, version, isConnected, connections, discovery, kinds, hasLeft, next, unsearched);
    }

    EdgeState with(UnsearchedKinds next) {
        return new EdgeState(health, version, isConnected, connections, discovery, kinds, hasLeft, agent, next);
    }

    EdgeState left(boolean next) {
        return new EdgeState(health, version, isConnected, connections, discovery, kinds, next, agent, unsearched);
    }

    EdgeState connected(boolean next) {
        int count = connections + (next && !isConnected ? 1 : 0);
        return new EdgeState(health, version, next, count, discovery, kinds, hasLeft, agent, unsearched);
    }
}
