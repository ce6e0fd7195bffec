package dev.drover.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.camel.contract.Headers;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HeaderCases;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.placement.CachedSchedulingContext;
import dev.drover.placement.OverlapIndex;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PolicyMatchIndex;
import dev.drover.placement.rules.Overlap;
import dev.drover.spi.Dialect;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/**
 * The Camel bean {@code policies}: chooses a policy's edges, and puts the choice into force once it is saved in the
 * policy's status. The queue runs one exchange at a time for each policy.
 */
public final class PolicyBean {
    private static final String PROPOSAL = "DroverProposal";

    /** How often a policy with an overlap checks whether the replacements are ready. */
    private static final Duration OVERLAP_INTERVAL = Duration.ofSeconds(1);

    @HeaderCases("DroverDecisionState")
    private enum DecisionState {
        POLICY_GONE,
        WAITING,
        UNSAVED,
        SAVED
    }

    private record Proposal(Policy policy, String uid, PlacementDecision decision, List<Overlap> overlaps) {}

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final JobRunIndex jobRuns;
    private final OverlapPlanner overlapPlanner;
    private final OverlapIndex overlaps;

    /** The last choice that each policy has saved. The hub's cache can be behind it. */
    private final Map<ObjectKey, Proposal> saved = new ConcurrentHashMap<>();

    public PolicyBean(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            JobRunIndex jobRuns,
            OverlapPlanner overlapPlanner,
            OverlapIndex overlaps) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.overlapPlanner = overlapPlanner;
        this.overlaps = overlaps;
    }

    public List<ObjectKey> all() {
        return List.copyOf(hub.policies().keySet());
    }

    /**
     * Chooses the edges of the policy in the body, and sets its {@link DecisionState}. If unsaved, the body becomes the
     * status write. The delay header says when the decision may expire, as when a lost edge is to be replaced.
     */
    public void choose(Exchange exchange) {
        Message message = exchange.getMessage();
        ObjectKey key = message.getBody(ObjectKey.class);
        message.setHeader(Headers.OBJECT, key);
        HubObject object = hub.get(key).orElse(null);
        Policy policy = hub.policies().get(key);
        if (object == null || policy == null) {
            saved.remove(key);
            placements.forget(key);
            overlaps.put(key, List.of());
            Headers.setCase(message, DecisionState.POLICY_GONE);
            return;
        }
        Dialect dialect = hub.dialects().of(key.kind()).orElseThrow();
        Optional<Proposal> last = Optional.ofNullable(saved.get(key))
                .filter(proposal -> proposal.uid().equals(object.uid()));
        Set<String> savedEdges =
                last.map(proposal -> proposal.decision().edges()).orElseGet(() -> PlacementDecision.savedIn(object));
        List<Overlap> savedOverlaps = last.map(Proposal::overlaps).orElseGet(() -> Overlap.savedIn(object));
        CachedSchedulingContext scheduling =
                new CachedSchedulingContext(placements, copies, edgeStates, jobRuns, policy, hub, savedEdges);
        PlacementDecision decision = hub.hasSynced() ? policy.choose(scheduling) : new PlacementDecision.Waiting();
        List<Overlap> next = decision instanceof PlacementDecision.Chosen chosen
                ? overlapPlanner.next(policy, savedOverlaps, savedEdges, chosen)
                : List.of();
        message.setHeader(Headers.DELAY, next.isEmpty() ? scheduling.expiry().orElse(null) : OVERLAP_INTERVAL);
        exchange.setProperty(PROPOSAL, new Proposal(policy, object.uid(), decision, next));
        boolean areOverlapsSaved = next.equals(savedOverlaps) && next.equals(Overlap.savedIn(object));
        if (decision instanceof PlacementDecision.Chosen
                && !(areOverlapsSaved && isSaved(decision, last.map(Proposal::decision), object, dialect))) {
            ObjectNode patch = dialect.decisionAsStatus(decision);
            if (!areOverlapsSaved) { // One write saves both, so that no restart finds a move without its overlap.
                Overlap.putInto(patch, next);
            }
            Headers.setCase(message, DecisionState.UNSAVED);
            message.setBody(new StatusWrite(object, CanonicalJson.of(patch), true));
        } else {
            boolean isWaiting = decision instanceof PlacementDecision.Waiting;
            Headers.setCase(message, isWaiting ? DecisionState.WAITING : DecisionState.SAVED);
        }
    }

    private static boolean isSaved(
            PlacementDecision decision, Optional<PlacementDecision> last, HubObject policy, Dialect dialect) {
        return dialect.isSaved(policy, decision)
                && last.stream()
                        .allMatch(before -> before.equals(decision)
                                || dialect.decisionAsStatus(before).equals(dialect.decisionAsStatus(decision)));
    }

    public void requireSaved(StatusWriter.Result result) {
        if (result.outcome() != StatusWriter.Outcome.WRITTEN) {
            throw new DroverException("its choice of edges could not be saved: " + result.detail());
        }
    }

    /** Returns whether anything has changed. The overlaps go first, so that they hold a copy before it is unwanted. */
    private boolean putIntoForce(ObjectKey key, Proposal proposal) {
        boolean hasNewOverlaps = false;
        if (proposal.decision() instanceof PlacementDecision.Chosen) {
            saved.put(key, proposal);
            hasNewOverlaps = overlaps.put(key, proposal.overlaps());
        }
        boolean isNewDecision =
                !proposal.decision().equals(placements.decision(proposal.policy())) && !isOvertakenByDrain(proposal);
        if (isNewDecision) {
            placements.commit(proposal.policy(), proposal.decision());
        }
        return isNewDecision || hasNewOverlaps;
    }

    /** A drain waits for no team's choice, so one that was made before the drain is dropped. The team chooses again. */
    private boolean isOvertakenByDrain(Proposal proposal) {
        return Teams.isTeamPolicy(proposal.policy().key())
                && proposal.decision().edges().stream()
                        .flatMap(edge -> hub.edge(edge).stream())
                        .anyMatch(EdgeClusterSpec::isDraining);
    }

    /**
     * The edges that a choice gains or loses, if the copies on all other edges stay as they are. They may not where
     * replicas are divided, which also depends on whether a policy that duplicates them has any edge.
     */
    private Optional<Set<String>> onlyChangedEdges(Proposal proposal) {
        Proposal last = saved.get(proposal.policy().key());
        if (!(placements.decision(proposal.policy()) instanceof PlacementDecision.Chosen before)
                || !(proposal.decision() instanceof PlacementDecision.Chosen after)
                || last == null
                || !last.overlaps().isEmpty()
                || !proposal.overlaps().isEmpty()
                || !before.details().equals(after.details())
                || Stream.of(before, after)
                        .anyMatch(each ->
                                each.edges().isEmpty() || !each.weights().isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(Stream.concat(before.edges().stream(), after.edges().stream())
                .filter(edge -> before.edges().contains(edge) != after.edges().contains(edge))
                .collect(Collectors.toSet()));
    }

    /** Puts the choice into force, and returns the objects whose copies that, or an edit of the rules, can change. */
    public List<ObjectKey> commit(Exchange exchange) {
        ObjectKey key = exchange.getMessage().getHeader(Headers.OBJECT, ObjectKey.class);
        Proposal proposal = exchange.getProperty(PROPOSAL, Proposal.class);
        PolicyMatchIndex policyMatches = placements.policyMatches();
        Set<ObjectKey> objects = new LinkedHashSet<>();
        Optional<Set<String>> changedEdges = Optional.ofNullable(proposal).flatMap(this::onlyChangedEdges);
        if (proposal == null) {
            objects.addAll(policyMatches.objectsOf(key));
        } else if (putIntoForce(key, proposal)) {
            objects.addAll(policyMatches.objectsOf(key));
        }
        List<ObjectKey> deselected = policyMatches.deselected(key);
        objects.addAll(deselected);
        changedEdges
                .filter(edges -> deselected.isEmpty())
                .ifPresent(edges -> exchange.getMessage().setHeader(Headers.CHANGED_EDGES, edges));
        // Namespaces and CRDs go first, so that little has to wait for them.
        return hub.latestFirst(objects.stream(), object -> object).stream()
                .sorted(Comparator.comparing(object -> !object.isContainer()))
                .toList();
    }
}
